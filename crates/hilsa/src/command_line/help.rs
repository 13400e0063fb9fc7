//! The table of flags as text: for `--help`, and for the reference page.

use super::flag::Flag;
use super::flags::GROUPS;

/// Where descriptions start in `--help`.
const COLUMN: usize = 36;

/// The text of `--help`.
pub fn help() -> String {
    let mut text = format!(
        "hilsa {}, an HLSL compiler for DXIL and SPIR-V\n\n\
         Usage: hilsa -T PROFILE [-E NAME] [-spirv] [OPTIONS] FILE [-Fo OUTPUT]\n       \
         hilsa --batch FILE [OPTIONS]\n\n\
         Options start with `-` or `/`. `@FILE` reads more of them from a file.\n",
        crate::VERSION
    );
    for group in GROUPS {
        text += &format!("\n{}:\n", group.title);
        for flag in group.flags {
            let usages: Vec<_> = usages(flag).collect();
            let (joined, doc) = (usages.join(", "), flag.doc.replace('`', ""));
            text += &if joined.len() < COLUMN - 3 {
                format!("  {joined:0$}{doc}\n", COLUMN - 2)
            } else {
                format!("  {}\n{:COLUMN$}{doc}\n", usages.join("\n  "), "")
            };
        }
    }
    text
}

/// Every flag, as Markdown tables.
pub fn reference() -> String {
    let mut text = String::new();
    for group in GROUPS {
        text += &format!("\n## {}\n\n| Option | Meaning |\n|---|---|\n", group.title);
        for flag in group.flags {
            let usages: Vec<_> = usages(flag).map(|usage| format!("`{usage}`")).collect();
            text += &format!("| {} | {} |\n", usages.join(", "), flag.doc);
        }
    }
    text
}

fn usages(flag: &Flag) -> impl Iterator<Item = String> {
    flag.names.iter().map(|name| {
        let is_joined = flag.values.is_empty() || name.ends_with('=') || name.starts_with("-W");
        format!("{name}{}{}", if is_joined { "" } else { " " }, flag.values)
    })
}
