//! The table of flags. Each of DXC's options is in it: honoured, accepted without effect, or refused.

mod common;
mod container;
mod direct3d;
mod unsupported;
mod vulkan;

use super::flag::Flag;

pub struct Group {
    pub title: &'static str,
    pub flags: &'static [Flag],
}

pub static GROUPS: &[Group] = &[
    Group { title: "What to compile", flags: common::INPUT },
    Group { title: "What to write", flags: common::OUTPUT },
    Group { title: "Language", flags: common::LANGUAGE },
    Group { title: "Code generation", flags: common::CODE },
    Group { title: "Diagnostics", flags: common::DIAGNOSTICS },
    Group { title: "DXIL", flags: direct3d::FLAGS },
    Group { title: "Compiled shaders", flags: container::FLAGS },
    Group { title: "SPIR-V", flags: vulkan::FLAGS },
    Group { title: "Vulkan bindings and layouts", flags: vulkan::INTERFACE },
    Group { title: "Accepted, with no meaning here", flags: unsupported::IGNORED },
    Group { title: "Refused", flags: unsupported::REFUSED },
];
