//! The text of `-Fc`: features, signatures, buffers and bindings as comments, and then the code.

use std::fmt::{self, Display, Formatter};

use hilsa_interface::{Interface, Interpolation, LayoutId, Shape};

use crate::analysis::ShaderFlags;
use crate::metadata::type_name;
use crate::program::{Entry, Program};
use crate::resources::{OPEN, Range, data_bytes};
use crate::signature::Side;

pub(crate) struct Listing<'l> {
    pub program: &'l Program<'l>,
    pub flags: ShaderFlags,
    pub hash: [u8; 16],
    pub code: &'l hilsa_bitcode::Module,
}

impl Display for Listing<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "; Hash: {:032x}", u128::from_be_bytes(self.hash))?;
        for feature in self.flags.descriptions() {
            writeln!(out, "; Needs: {feature}")?;
        }
        for entry in &self.program.entries {
            Side::ALL.into_iter().try_for_each(|side| signature(out, entry, side))?;
        }
        self.buffers(out)?;
        self.bindings(out)?;
        write!(out, "\n{}", self.code)
    }
}

/// Prints rows under their heading, each column as wide as its longest cell. Without rows, prints nothing.
fn table<const N: usize>(out: &mut Formatter, title: &str, heading: [&str; N], rows: &[[String; N]]) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    let heading = heading.map(String::from);
    let lines = || [&heading].into_iter().chain(rows);
    let widths: [usize; N] = std::array::from_fn(|at| lines().map(|row| row[at].chars().count()).max().unwrap_or(0));
    writeln!(out, ";\n; {title}")?;
    lines().try_for_each(|row| {
        let line: String = row.iter().zip(widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
        writeln!(out, "; {}", line.trim_end())
    })
}

fn components(mask: u8) -> String {
    "xyzw".char_indices().filter(|(bit, _)| mask >> bit & 1 != 0).map(|(_, letter)| letter).collect()
}

fn signature(out: &mut Formatter, entry: &Entry, side: Side) -> fmt::Result {
    const MODES: [&str; Interpolation::NoPerspectiveSample as usize + 1] = [
        "",
        "nointerpolation",
        "linear",
        "centroid",
        "noperspective",
        "noperspective centroid",
        "sample",
        "noperspective sample",
    ];
    let mut rows = Vec::new();
    for element in entry.signatures.list(side) {
        rows.extend((0..).zip(element.indices).map(|(row, index)| {
            [
                format!("{}{index}", element.name),
                element.scalar.name().into(),
                element.packed.map_or("-".into(), |at| (at.row + row).to_string()),
                components(element.all_columns() << element.first_column()),
                components(element.used << element.first_column()),
                MODES[element.varying.interpolation as usize].into(),
            ]
        }));
    }
    let title = ["Inputs", "Outputs", "Values for each patch or primitive"][side as usize];
    let heading = ["Semantic", "Type", "Row", "Components", "Used", "Interpolation"];
    table(out, &format!("{title} of {}", entry.point.name), heading, &rows)
}

/// Adds a row for something that lies at `offset`, and one for each member inside it.
fn members(interface: &Interface, (mut name, mut id): (String, LayoutId), offset: u32, rows: &mut Vec<[String; 4]>) {
    let size = interface.layouts[id].size;
    while let Shape::Array { element, length, .. } = interface.layouts[id].shape {
        name += &length.map_or("[]".into(), |length| format!("[{length}]"));
        id = element;
    }
    let layout = &interface.layouts[id];
    rows.push([offset.to_string(), size.to_string(), layout.name.to_string(), name.clone()]);
    for (_, member) in layout.members() {
        members(interface, (format!("{name}.{}", member.name), member.layout), offset + member.offset, rows);
    }
}

impl Listing<'_> {
    fn buffers(&self, out: &mut Formatter) -> fmt::Result {
        let interface = self.program.interface;
        for resource in self.program.resources.all().map(|(_, id)| &interface[id]) {
            let Some(layout) = resource.layout() else { continue };
            let mut rows = Vec::new();
            match interface.layouts[layout].shape {
                Shape::Array { element, length: None, .. } => {
                    members(interface, ("element".into(), element), 0, &mut rows)
                }
                _ => interface.layouts[layout].members().for_each(|(_, member)| {
                    members(interface, (member.name.to_string(), member.layout), member.offset, &mut rows);
                }),
            }
            let title = format!("{} {}, {} bytes", type_name(resource), resource.name, data_bytes(interface, resource));
            table(out, &title, ["Offset", "Size", "Type", "Name"], &rows)?;
        }
        Ok(())
    }

    fn bindings(&self, out: &mut Formatter) -> fmt::Result {
        let number = |value: u32, open: &str| if value == OPEN { open.into() } else { value.to_string() };
        let row = |(_, id)| {
            let resource = &self.program.interface[id];
            let Range { space, first, count } = Range::of(resource);
            let register = format!("{}{}", resource.class().letter(), number(first, "?"));
            [resource.name.to_string(), type_name(resource), register, number(space, "?"), number(count, "unbounded")]
        };
        let rows: Vec<_> = self.program.resources.all().map(row).collect();
        table(out, "Bindings", ["Name", "Type", "Register", "Space", "Count"], &rows)
    }
}
