//! The tables of intrinsics and methods, by topic.

mod bits;
mod buffer;
mod math;
mod memory;
mod node;
mod ray;
mod stage;
mod texture;
mod vulkan;
mod wave;

/// What every table is written with.
mod vocabulary {
    pub(super) use hilsa_core::{Feature, feature};

    pub(super) use crate::Passing;
    pub(super) use crate::ScalarType::*;
    pub(super) use crate::builtins::owners::Owners;
    pub(super) use crate::builtins::pattern::*;
    pub(super) use crate::builtins::row::*;
    pub(super) use crate::builtins::{Formula, Lowering, checks};

    pub(super) const X: &[Parameter] = &[input("x", T)];
    pub(super) const X_Y: &[Parameter] = &[input("x", T), input("y", T)];
    pub(super) const STATUS: Parameter =
        output("status", UINT).role(hilsa_core::op::TextureOperands::STATUS).optional();
}

use super::row::Table;

pub static TABLES: &[Table] = &[
    Table { title: "Arithmetic", rows: math::ARITHMETIC },
    Table { title: "Powers and angles", rows: math::TRANSCENDENTAL },
    Table { title: "Vectors and matrices", rows: math::GEOMETRY },
    Table { title: "Logic and classification", rows: math::LOGIC },
    Table { title: "Bits", rows: bits::BITS },
    Table { title: "Packed values", rows: bits::PACKED },
    Table { title: "Waves and quads", rows: wave::WAVE },
    Table { title: "Barriers", rows: memory::BARRIERS },
    Table { title: "Atomic operations", rows: memory::ATOMICS },
    Table { title: "Typed and structured buffers", rows: buffer::ELEMENTS },
    Table { title: "Byte-address buffers", rows: buffer::BYTES },
    Table { title: "Resources in general", rows: buffer::HANDLES },
    Table { title: "Sampling", rows: texture::SAMPLING },
    Table { title: "Gathering", rows: texture::GATHERING },
    Table { title: "Texels and sizes", rows: texture::TEXELS },
    Table { title: "Sampler feedback", rows: texture::FEEDBACK },
    Table { title: "Pixel shaders", rows: stage::PIXELS },
    Table { title: "Geometry, mesh and hull shaders", rows: stage::PRIMITIVES },
    Table { title: "Ray-tracing stages", rows: ray::PIPELINE },
    Table { title: "Ray queries", rows: ray::QUERY },
    Table { title: "Shader execution reordering", rows: ray::REORDERING },
    Table { title: "Work graphs", rows: node::NODES },
    Table { title: "Vulkan", rows: vulkan::VULKAN },
    Table { title: "Left over from Direct3D 9 to 11", rows: stage::LEGACY },
];
