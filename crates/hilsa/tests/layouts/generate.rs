//! Makes a shader that copies every scalar of some random buffers to its output.

use std::fmt::Write;

use fastrand::Rng;

const BUFFERS: usize = 6;
const SCALARS: [&str; 9] = ["float", "float", "float", "int", "uint", "bool", "double", "uint64_t", "uint16_t"];
/// Keeps a buffer's elements below Direct3D's 2048 bytes.
const MAX_LEAVES: usize = 80;

/// Names that are reserved in C, in C++ or in Rust, but not in HLSL.
const AWKWARD_NAMES: [&str; 4] = ["type", "near", "restrict", "fn"];

#[derive(Clone)]
pub enum Step {
    Field(String),
    Element(usize),
    Lane(usize),
    Cell { row: usize, column: usize },
}

#[derive(Clone)]
pub struct Leaf {
    pub path: Vec<Step>,
    pub scalar: &'static str,
    pub value: u16,
}

pub struct Buffer {
    pub name: String,
    /// The name of its struct.
    pub ty: String,
    pub leaves: Vec<Leaf>,
}

pub struct Shader {
    structs: String,
    /// Constant and structured buffers in turn.
    pub buffers: Vec<Buffer>,
}

impl Leaf {
    pub fn bytes(&self) -> Vec<u8> {
        match self.scalar {
            "float" => f32::from(self.value).to_le_bytes().into(),
            "double" => f64::from(self.value).to_le_bytes().into(),
            "uint64_t" => u64::from(self.value).to_le_bytes().into(),
            "uint16_t" => self.value.to_le_bytes().into(),
            _ => u32::from(self.value).to_le_bytes().into(),
        }
    }

    fn hlsl_path(&self) -> String {
        let spell = |step: &Step| match step {
            Step::Field(name) => format!(".{name}"),
            Step::Element(index) | Step::Lane(index) => format!("[{index}]"),
            Step::Cell { row, column } => format!("[{row}][{column}]"),
        };
        self.path.iter().map(spell).collect()
    }
}

fn prefixed(step: &Step, leaves: &[Leaf]) -> Vec<Leaf> {
    let prefix = |leaf: &Leaf| Leaf { path: [std::slice::from_ref(step), &leaf.path].concat(), ..*leaf };
    leaves.iter().map(prefix).collect()
}

struct Generator {
    rng: Rng,
    text: String,
    count: usize,
}

impl Generator {
    /// A type that is no array, with its leaves.
    fn element(&mut self, depth: u32) -> (String, Vec<Leaf>) {
        let scalar = SCALARS[self.rng.usize(..SCALARS.len())];
        let leaf = |path| Leaf { path, scalar, value: 0 };
        let (rows, columns) = (self.rng.usize(1..=4), self.rng.usize(1..=4));
        match self.rng.u32(..8) {
            0 | 1 if depth > 0 => self.record(depth - 1),
            2 | 3 => {
                let majorness = if self.rng.bool() { "row_major" } else { "column_major" };
                let cells =
                    (0..rows * columns).map(|at| leaf(vec![Step::Cell { row: at / columns, column: at % columns }]));
                (format!("{majorness} {scalar}{rows}x{columns}"), cells.collect())
            }
            4 | 5 => (format!("{scalar}{columns}"), (0..columns).map(|lane| leaf(vec![Step::Lane(lane)])).collect()),
            _ => (scalar.into(), vec![leaf(vec![])]),
        }
    }

    fn record(&mut self, depth: u32) -> (String, Vec<Leaf>) {
        let (mut body, mut all) = (String::new(), Vec::new());
        for index in 0..self.rng.usize(1..=6) {
            let (ty, mut leaves) = self.element(depth);
            let mut extents = String::new();
            while self.rng.u32(..4) == 0 && leaves.len() * 3 <= MAX_LEAVES {
                let length = self.rng.usize(1..=3);
                leaves = (0..length).flat_map(|index| prefixed(&Step::Element(index), &leaves)).collect();
                extents = format!("[{length}]{extents}");
            }
            if all.len() + leaves.len() > MAX_LEAVES {
                break;
            }
            let name =
                AWKWARD_NAMES.get(index).filter(|_| self.rng.bool()).map_or(format!("m{index}"), |&it| it.into());
            _ = writeln!(body, "    {ty} {name}{extents};");
            all.extend(prefixed(&Step::Field(name), &leaves));
        }
        self.count += 1;
        _ = writeln!(self.text, "struct S{} {{\n{body}}};", self.count);
        (format!("S{}", self.count), all)
    }
}

impl Shader {
    pub fn random(seed: u64) -> Self {
        let mut generator = Generator { rng: Rng::with_seed(seed), text: String::new(), count: 0 };
        let buffer = |index| {
            let (ty, leaves) = generator.record(2);
            let number =
                |(leaf, value): (Leaf, u16)| Leaf { value: if leaf.scalar == "bool" { 1 } else { value }, ..leaf };
            Buffer { name: format!("buffer{index}"), ty, leaves: leaves.into_iter().zip(1..).map(number).collect() }
        };
        let buffers = (0..BUFFERS).map(buffer).collect();
        Self { structs: generator.text, buffers }
    }

    /// The source, as an execution test whose buffers hold `images`.
    pub fn text(&self, images: &[Vec<u8>]) -> String {
        let (mut text, mut reads, mut expected) = (self.structs.clone(), Vec::new(), String::new());
        for (index, Buffer { name, ty, leaves }) in self.buffers.iter().enumerate() {
            let image = images.get(index).map_or(&[][..], Vec::as_slice);
            let data: String = image.chunks(2).map(|it| format!(" {}", u16::from_le_bytes([it[0], it[1]]))).collect();
            // The second element of a structured buffer is the one that is read, so that its stride counts.
            let (kind, letter, subscript, skipped) = if index % 2 == 0 {
                ("Constant", 'b', "", String::new())
            } else {
                ("Structured", 't', "[1]", " 0".repeat(image.len() / 2))
            };
            _ = writeln!(text, "{kind}Buffer<{ty}> {name} : register({letter}{index}); // in: b16{skipped}{data} 0*8");
            reads.extend(leaves.iter().map(|leaf| format!("{name}{subscript}{}", leaf.hlsl_path())));
            expected.extend(leaves.iter().map(|leaf| format!(" {}", leaf.value)));
        }
        _ = writeln!(text, "RWStructuredBuffer<uint> Out : register(u{BUFFERS}); // out:{expected}");
        let body: String =
            reads.iter().enumerate().map(|(at, read)| format!("    Out[{at}] = uint({read});\n")).collect();
        format!("{text}\n[numthreads(1, 1, 1)]\nvoid main() {{\n{body}}}\n")
    }
}
