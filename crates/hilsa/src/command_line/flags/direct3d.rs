//! The flags that matter only for DXIL.

use crate::Goal;
use crate::command_line::flag::{Checked, Flag, choice, parsed, switch, text};
use crate::command_line::{Draft, Product};

pub const FLAGS: &[Flag] = &[
    text(&["-Fre"], "FILE", "Writes the parts that Direct3D's reflection reads.", |draft, path| {
        draft.write(Product::Direct3dReflection, path)
    }),
    text(&["-Frs"], "FILE", "Writes the root signature.", |draft, path| draft.write(Product::RootSignature, path)),
    text(&["-Fsh"], "FILE", "Writes the shader's hash.", |draft, path| draft.write(Product::Hash, path)),
    text(
        &["-Fd"],
        "FILE",
        "Writes the debug information. After a final slash, the shader's hash names the file.",
        |draft, path| {
            let dxil = &mut draft.options().dxil;
            (dxil.debug_database, dxil.debug_name) = (true, (!path.ends_with(['/', '\\'])).then(|| path.into()));
            draft.write(Product::DebugDatabase, path);
        },
    ),
    switch(&["-Qembed_debug"], "Keeps the debug information in the binary, as is done without `-Fd`.", |draft| {
        draft.options().dxil.embed_debug = Some(true)
    }),
    switch(&["-Qstrip_debug"], "Leaves the debug information out of the binary.", |draft| {
        draft.options().dxil.embed_debug = Some(false)
    }),
    switch(&["-emit-llvm"], "Prints LLVM IR instead of making a binary: to `-Fo`, or to standard output.", |draft| {
        draft.options().goal = Goal::LlvmIr;
    }),
    switch(&["-Zss"], "With `-Zi`, makes the shader's hash depend on its source.", |draft| {
        draft.options().dxil.hash_source = true
    }),
    switch(&["-Zsb"], "Makes the shader's hash depend on its code alone, as by default.", |draft| {
        draft.options().dxil.hash_source = false
    }),
    switch(&["-Qstrip_reflect"], "Leaves reflection out of the binary.", |draft| {
        draft.options().dxil.strip_reflection = true
    }),
    switch(&["-Qstrip_rootsignature"], "Leaves the root signature out of the binary.", |draft| {
        draft.options().dxil.strip_root_signature = true
    }),
    parsed(
        &["-exports"],
        "LIST",
        "A library offers only these functions. `a;b,c=d` is `a`, and `d` under the names `b` and `c`.",
        exports,
    ),
    switch(&["-export-shaders-only"], "A library offers only its entry points.", |draft| {
        draft.options().dxil.export_shaders_only = true
    }),
    text(&["-rootsig-define"], "MACRO", "Takes the root signature from a macro.", |draft, name| {
        draft.options().dxil.root_signature_macro = Some(name.into());
    }),
    parsed(
        &["-force-rootsig-ver", "-force_rootsig_ver"],
        "VERSION",
        "`rootsig_1_0` or `rootsig_1_1` (the default).",
        |draft, values| {
            choice(values[0], &[("rootsig_1_0", true), ("rootsig_1_1", false)])
                .map(|old| draft.options().dxil.root_signature_1_0 = old)
        },
    ),
    switch(
        &["-all-resources-bound", "-all_resources_bound"],
        "Tells the driver that every resource will be bound.",
        |draft| {
            draft.options().dxil.all_resources_bound = true;
        },
    ),
    switch(&["-res-may-alias", "-res_may_alias"], "Tells the driver that two resources may share memory.", |draft| {
        draft.options().dxil.resources_may_alias = true;
    }),
    switch(
        &["-pack-prefix-stable", "-pack_prefix_stable"],
        "Packs signatures so that a further element moves no other, as by default.",
        |draft| {
            draft.options().interface.pack_optimized = false;
        },
    ),
    switch(
        &["-pack-optimized", "-pack_optimized"],
        "Packs signatures tightly. Connected stages must declare the same one.",
        |draft| {
            draft.options().interface.pack_optimized = true;
        },
    ),
    text(&["-precise-output"], "SEMANTIC", "Makes an output `precise`.", |draft, semantic| {
        draft.options().interface.precise_outputs.push(semantic.into())
    }),
    switch(
        &["-flegacy-resource-reservation"],
        "Unused resources keep their explicit registers from implicit ones.",
        |draft| {
            draft.options().bindings.reserve_unused = true;
        },
    ),
    parsed(
        &["-select-validator"],
        "CHOICE",
        "`auto`, `internal` or `external`. Whichever it is, hilsa signs the container itself.",
        |_, values| choice(values[0], &[("auto", ()), ("internal", ()), ("external", ())]),
    ),
    parsed(
        &["-validator-version"],
        "VERSION",
        "The validator, and so the runtime, that the container is for: `1.6` to `1.9`. By default 1.8, or 1.9 if the model needs it.",
        |draft, values| {
            choice(values[0], &[("1.6", 6), ("1.7", 7), ("1.8", 8), ("1.9", 9)])
                .map(|minor| draft.options().dxil.validator_minor = Some(minor))
        },
    ),
];

fn exports(draft: &mut Draft, values: &[&str]) -> Checked {
    for item in values[0].split(';').filter(|item| !item.trim().is_empty()) {
        let (names, source) = item.split_once('=').unwrap_or((item, item));
        for (name, source) in names.split(',').map(|name| (name.trim(), source.trim())) {
            if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
                return Err(format!("`{name}` is not the plain name of a function"));
            }
            draft.options().dxil.exports.push((name.into(), source.into()));
        }
    }
    Ok(())
}
