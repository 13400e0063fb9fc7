//! A shader that is ready for Vulkan, with what a pipeline must know of it.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, CString};
use std::fs;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result};
use ash::vk::ShaderStageFlags;
use spirv::{Capability, Decoration, ExecutionMode, Op};

use crate::scene::Slot;
use crate::translate;

const STAGES: [(&str, ShaderStageFlags); 6] = [
    ("cs.bin", ShaderStageFlags::COMPUTE),
    ("vs.bin", ShaderStageFlags::VERTEX),
    ("hs.bin", ShaderStageFlags::TESSELLATION_CONTROL),
    ("ds.bin", ShaderStageFlags::TESSELLATION_EVALUATION),
    ("gs.bin", ShaderStageFlags::GEOMETRY),
    ("ps.bin", ShaderStageFlags::FRAGMENT),
];

pub const HEADER_WORDS: usize = 5;
const BINDING: u32 = Decoration::Binding as u32;
const DESCRIPTOR_SET: u32 = Decoration::DescriptorSet as u32;
const LOCAL_SIZE: u32 = ExecutionMode::LocalSize as u32;

pub struct Module {
    pub stage: ShaderStageFlags,
    pub words: Vec<u32>,
    pub entry: CString,
    pub slots: BTreeSet<Slot>,
    pub capabilities: Vec<Capability>,
    /// In a group of a compute shader.
    pub threads: u32,
}

/// What a compiler wrote for one stage: SPIR-V or DXIL.
pub struct Binary {
    pub stage: ShaderStageFlags,
    pub bytes: Vec<u8>,
}

impl Binary {
    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        let files = STAGES.iter().map(|&(name, stage)| (folder.join(name), stage));
        files
            .filter(|(path, _)| path.exists())
            .map(|(path, stage)| Ok(Self { stage, bytes: fs::read(path)? }))
            .collect()
    }

    pub fn is_dxil(&self) -> bool {
        self.bytes.starts_with(b"DXBC")
    }
}

pub fn instructions(module: &[u32]) -> impl Iterator<Item = &[u32]> {
    let mut rest = &module[HEADER_WORDS..];
    std::iter::from_fn(move || rest.split_off(..(rest.first()? >> 16).max(1) as usize))
}

impl Module {
    pub fn new(binary @ &Binary { stage, ref bytes }: &Binary) -> Result<Self> {
        let words =
            if binary.is_dxil() { translate::to_spirv(bytes)? } else { ash::util::read_spv(&mut Cursor::new(bytes))? };
        let (mut entry, mut slots, mut capabilities, mut threads) = (None, BTreeMap::new(), Vec::new(), 1);
        for instruction in instructions(&words) {
            match (Op::from_u32(instruction[0] & 0xFFFF), &instruction[1..]) {
                (Some(Op::Capability), &[number]) => {
                    capabilities.push(Capability::from_u32(number).context("unknown capability")?)
                }
                (Some(Op::ExecutionMode), &[_, LOCAL_SIZE, x, y, z]) => threads = x * y * z,
                (Some(Op::EntryPoint), [_, _, name @ ..]) => {
                    let bytes: Vec<u8> = name.iter().flat_map(|word| word.to_le_bytes()).collect();
                    entry = Some(CStr::from_bytes_until_nul(&bytes)?.to_owned());
                }
                (Some(Op::Decorate), &[id, decoration @ (BINDING | DESCRIPTOR_SET), number]) => {
                    let slot = slots.entry(id).or_insert(Slot { set: 0, binding: 0 });
                    *(if decoration == BINDING { &mut slot.binding } else { &mut slot.set }) = number;
                }
                _ => {}
            }
        }
        let entry = entry.context("the module has no entry point")?;
        Ok(Self { stage, words, entry, slots: slots.into_values().collect(), capabilities, threads })
    }
}
