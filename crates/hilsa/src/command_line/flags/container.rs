//! The flags that read and edit compiled shaders.

use crate::command_line::flag::{Flag, switch, text};
use crate::command_line::{InputKind, Product};

pub const FLAGS: &[Flag] = &[
    switch(
        &["-dumpbin"],
        "The input is a DXIL container, a PDB or a SPIR-V module. The `-F` and `-Qstrip` options apply to it.",
        |draft| draft.command.input_kind = InputKind::Binary,
    ),
    switch(
        &["-link"],
        "The input is a list of DXIL libraries, such as `a.dxil;b.dxil`, to be linked as `-T` says.",
        |draft| draft.command.input_kind = InputKind::Libraries,
    ),
    switch(&["-extractrootsignature"], "`-Fo` gets the root signature alone.", |draft| {
        draft.extracts_root_signature = true
    }),
    text(
        &["-setrootsignature"],
        "FILE",
        "Gives the shader the root signature in a container, if it fits.",
        |draft, path| draft.command.container.root_signature = Some(path.into()),
    ),
    text(
        &["-verifyrootsignature"],
        "FILE",
        "Checks that the root signature in a container fits the input, which is a binary.",
        |draft, path| {
            draft.command.input_kind = InputKind::Binary;
            draft.command.container.root_signature_to_verify = Some(path.into());
            draft.write(Product::Verification, "-");
        },
    ),
    text(&["-setprivate"], "FILE", "Stores any file in the container, as private data.", |draft, path| {
        draft.command.container.private_data = Some(path.into())
    }),
    text(&["-getprivate"], "FILE", "Writes the private data.", |draft, path| draft.write(Product::PrivateData, path)),
    switch(&["-Qstrip_priv"], "Removes the private data.", |draft| draft.command.container.strip_private = true),
];
