//! What a test's comments say to bind, to launch and to expect. docs/testing.md describes the notation.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use ash::vk::{DescriptorType, Format, ImageViewType};

use crate::values::Values;

const MISTAKES_SHOWN: usize = 8;

const KEYS: &[&str] = &[
    "in:",
    "out:",
    "size:",
    "layers:",
    "mips:",
    "format:",
    "counter-in:",
    "counter-out:",
    "filter:",
    "address:",
    "compare:",
    "vertices:",
];

/// Each register class with the Vulkan binding of its register 0. The harness gives the compiler the same shifts.
const SHIFTS: [(char, u32); 4] = [('b', 100), ('t', 200), ('u', 300), ('s', 400)];

/// The HLSL types that are not textures.
const BUFFERS: &[(&str, DescriptorType)] = &[
    ("cbuffer", DescriptorType::UNIFORM_BUFFER),
    ("ConstantBuffer", DescriptorType::UNIFORM_BUFFER),
    ("tbuffer", DescriptorType::STORAGE_BUFFER),
    ("TextureBuffer", DescriptorType::STORAGE_BUFFER),
    ("StructuredBuffer", DescriptorType::STORAGE_BUFFER),
    ("RWStructuredBuffer", DescriptorType::STORAGE_BUFFER),
    ("AppendStructuredBuffer", DescriptorType::STORAGE_BUFFER),
    ("ConsumeStructuredBuffer", DescriptorType::STORAGE_BUFFER),
    ("ByteAddressBuffer", DescriptorType::STORAGE_BUFFER),
    ("RWByteAddressBuffer", DescriptorType::STORAGE_BUFFER),
    ("Buffer", DescriptorType::UNIFORM_TEXEL_BUFFER),
    ("RWBuffer", DescriptorType::STORAGE_TEXEL_BUFFER),
    ("SamplerState", DescriptorType::SAMPLER),
    ("SamplerComparisonState", DescriptorType::SAMPLER),
];

const TEXTURES: &[(&str, ImageViewType)] = &[
    ("Texture1D", ImageViewType::TYPE_1D),
    ("Texture1DArray", ImageViewType::TYPE_1D_ARRAY),
    ("Texture2D", ImageViewType::TYPE_2D),
    ("Texture2DArray", ImageViewType::TYPE_2D_ARRAY),
    ("Texture3D", ImageViewType::TYPE_3D),
    ("TextureCube", ImageViewType::CUBE),
    ("TextureCubeArray", ImageViewType::CUBE_ARRAY),
];

/// Each element type with its format and its size in bytes.
const FORMATS: &[(&str, Format, usize)] = &[
    ("float", Format::R32_SFLOAT, 4),
    ("float2", Format::R32G32_SFLOAT, 8),
    ("float3", Format::R32G32B32_SFLOAT, 12),
    ("float4", Format::R32G32B32A32_SFLOAT, 16),
    ("int", Format::R32_SINT, 4),
    ("int2", Format::R32G32_SINT, 8),
    ("int3", Format::R32G32B32_SINT, 12),
    ("int4", Format::R32G32B32A32_SINT, 16),
    ("uint", Format::R32_UINT, 4),
    ("uint2", Format::R32G32_UINT, 8),
    ("uint3", Format::R32G32B32_UINT, 12),
    ("uint4", Format::R32G32B32A32_UINT, 16),
    ("int64_t", Format::R64_SINT, 8),
    ("uint64_t", Format::R64_UINT, 8),
    ("depth", Format::D32_SFLOAT, 4),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub set: u32,
    pub binding: u32,
}

impl Slot {
    pub fn of_register(class: char, index: u32, space: u32) -> Option<Self> {
        SHIFTS.iter().find(|row| row.0 == class).map(|row| Self { set: space, binding: row.1 + index })
    }

    /// Whether it is that of a `u` register.
    pub fn is_writable(self) -> bool {
        SHIFTS.iter().rfind(|row| row.1 <= self.binding).is_some_and(|row| row.0 == 'u')
    }

    /// Parses `t3` or `t3, space1`.
    fn parse(text: &str) -> Option<Self> {
        let (register, space) = text.split_once(',').unwrap_or((text, "space0"));
        let (class, index) = register.trim().split_at_checked(1)?;
        Self::of_register(class.parse().ok()?, index.parse().ok()?, space.trim().strip_prefix("space")?.parse().ok()?)
    }
}

/// A line of source with the `key: text` pairs in its comment and in the comment lines right below it.
#[derive(Clone, Debug)]
pub struct Annotation {
    pub line: usize,
    declaration: String,
    pairs: BTreeMap<&'static str, String>,
}

impl Annotation {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs.get(key).map(|text| text.trim())
    }

    /// The lists between the `|` signs of a key: one for each element of an array of resources.
    pub fn lists(&self, key: &str) -> Result<Vec<Values>> {
        self.get(key).into_iter().flat_map(|text| text.split('|')).map(Values::parse).collect()
    }

    /// The numbers of a key, with 1 for each that is left out.
    pub fn counts<const N: usize>(&self, key: &str) -> Result<[u32; N]> {
        parse_counts(self.get(key).unwrap_or_default())
    }

    /// The format of `format:`, or else of the first element type in the declaration, with its size.
    pub fn format(&self) -> Result<(Format, usize)> {
        let find = |name: &str| FORMATS.iter().find(|row| row.0 == name).map(|row| (row.1, row.2));
        match self.get("format:") {
            Some(name) => find(name).with_context(|| format!("unknown format `{name}`")),
            None => Ok(self.words().find_map(find).unwrap_or((Format::R32G32B32A32_SFLOAT, 16))),
        }
    }

    pub fn is_float(&self) -> Result<bool> {
        let (format, _) = self.format()?;
        Ok(FORMATS.iter().any(|row| row.1 == format && !row.0.contains("int")))
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.declaration.split(|c: char| !c.is_alphanumeric() && c != '_')
    }

    fn kind(&self) -> Option<Kind> {
        self.words().find_map(|word| {
            let buffer = BUFFERS.iter().find(|row| row.0 == word).map(|row| Kind::Plain(row.1));
            let (descriptor, name) = match word.strip_prefix("RW") {
                Some(name) => (DescriptorType::STORAGE_IMAGE, name),
                None => (DescriptorType::SAMPLED_IMAGE, word),
            };
            buffer.or_else(|| TEXTURES.iter().find(|row| row.0 == name).map(|row| Kind::Texture(descriptor, row.1)))
        })
    }

    fn add_pairs(&mut self, text: &str) {
        let mut key = "";
        for word in text.split_whitespace() {
            match KEYS.iter().find(|&&known| known == word) {
                Some(known) => key = known,
                None => self.pairs.entry(key).or_default().extend([word, " "]),
            }
        }
    }
}

/// What one buffer or image starts with, and what it must end with.
pub struct Contents {
    label: String,
    pub initial: Values,
    pub expected: Values,
}

impl Contents {
    /// One for each element of an array of resources.
    pub fn of(annotation: &Annotation, initial: &str, expected: &str) -> Result<Vec<Self>> {
        let (initial_lists, expected_lists) = (annotation.lists(initial)?, annotation.lists(expected)?);
        let count = initial_lists.len().max(expected_lists.len());
        let element = |index: usize| Self {
            label: format!("line {}: {expected}", annotation.line)
                + &if count > 1 { format!(" element {index}:") } else { String::new() },
            initial: initial_lists.get(index).cloned().unwrap_or_default(),
            expected: expected_lists.get(index).cloned().unwrap_or_default(),
        };
        Ok((0..count).map(element).collect())
    }

    pub fn size(&self) -> usize {
        self.initial.size().max(self.expected.size())
    }

    /// Describes the first few values that `memory` should hold and does not.
    pub fn mistakes(&self, memory: &[u8]) -> impl Iterator<Item = String> {
        let mismatches = self.expected.mismatches(memory).into_iter().take(MISTAKES_SHOWN);
        mismatches.map(|mismatch| format!("{} {mismatch}", self.label))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Plain(DescriptorType),
    Texture(DescriptorType, ImageViewType),
}

pub struct Resource {
    pub slot: Slot,
    pub kind: Kind,
    pub annotation: Annotation,
}

#[derive(Default)]
pub struct Scene {
    pub resources: Vec<Resource>,
    pub groups: [u32; 3],
    /// The number of lanes that a wave must have.
    pub wave_size: Option<u32>,
    pub vertex_count: u32,
    pub vertex_inputs: Vec<Annotation>,
    pub render_target: Option<Annotation>,
    pub push_constants: Vec<u8>,
    /// The bytes of each specialisation constant, by id.
    pub specializations: Vec<(u32, Vec<u8>)>,
}

impl Scene {
    pub fn parse(source: &str) -> Result<Self> {
        let directives = |name: &'static str| source.lines().filter_map(move |line| line.strip_prefix(name));
        let mut scene = Self {
            groups: parse_counts(directives("// DISPATCH:").next().unwrap_or_default())?,
            wave_size: directives("// WAVE:").next().map(|size| size.trim().parse()).transpose()?,
            vertex_count: directives("// DRAW:").next().unwrap_or("0").trim().parse()?,
            push_constants: Values::parse(directives("// PUSH:").next().unwrap_or_default())?.to_bytes(),
            ..Self::default()
        };
        for text in directives("// SPECIALIZE:") {
            let (id, value) = text.split_once('=').context("expected `SPECIALIZE: ID = VALUE`")?;
            scene.specializations.push((id.trim().parse()?, Values::parse(value)?.to_bytes()));
        }
        let annotations = annotations(source);
        ensure!(annotations.iter().any(|it| it.get("out:").is_some()), "the test expects nothing: it has no `out:`");
        for annotation in annotations {
            let line = annotation.line;
            scene.add(annotation).with_context(|| format!("line {line}"))?;
        }
        Ok(scene)
    }

    fn add(&mut self, annotation: Annotation) -> Result<()> {
        let register = annotation.declaration.rsplit_once("register(").and_then(|(_, rest)| rest.split_once(')'));
        let kind = annotation.kind();
        let needs_no_data = matches!(kind, Some(Kind::Plain(DescriptorType::SAMPLER))) && register.is_some();
        if annotation.pairs.is_empty() && !needs_no_data {
            return Ok(());
        }
        if let Some((register, _)) = register {
            let slot = Slot::parse(register).with_context(|| format!("cannot read `register({register})`"))?;
            let kind = kind.context("the line names no resource type")?;
            self.resources.push(Resource { slot, kind, annotation });
        } else if annotation.get("vertices:").is_some() {
            self.vertex_inputs.push(annotation);
        } else if annotation.words().any(|word| word == "SV_Target") {
            self.render_target = Some(annotation);
        } else {
            bail!("data needs a `register(...)` or `SV_Target` on its line");
        }
        Ok(())
    }
}

fn annotations(source: &str) -> Vec<Annotation> {
    let mut annotations: Vec<Annotation> = Vec::new();
    for (index, line) in source.lines().enumerate() {
        let comment = line.find("//").unwrap_or(line.len());
        let find_key = |key: &&str| line[comment..].find(&format!(" {key}")).map(|at| comment + at);
        let (declaration, pairs) = line.split_at(KEYS.iter().filter_map(find_key).min().unwrap_or(line.len()));
        let is_prose = declaration.trim_start().starts_with("//") && !declaration.contains("register(");
        if !is_prose {
            annotations.push(Annotation { line: index + 1, declaration: declaration.into(), pairs: BTreeMap::new() });
        }
        if let Some(last) = annotations.last_mut().filter(|_| !is_prose || declaration.trim() == "//") {
            last.add_pairs(pairs);
        }
    }
    annotations
}

fn parse_counts<const N: usize>(text: &str) -> Result<[u32; N]> {
    let mut counts = [1; N];
    for (index, word) in text.split_whitespace().enumerate() {
        *counts.get_mut(index).with_context(|| format!("too many numbers in `{text}`"))? = word.parse()?;
    }
    Ok(counts)
}
