//! Bindings, signatures and members as aligned columns.

use hilsa_core::Target;

use crate::names::Word;
use crate::{Binding, EntryPoint, Placement, Reflection, Resource, StageVariable, Type, TypeKind};

/// Lines that are indented, and whose cells line up.
fn table<const N: usize>(heading: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = [heading.map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).fold(0, usize::max));
    let line = |row: &[String; N]| {
        let cells: String = row.iter().zip(widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
        cells.trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

fn place(resource: &Resource, target: Target) -> String {
    match (resource.binding, target) {
        (Some(Binding { slot, space }), Target::Dxil) => format!("{}{slot}, space{space}", resource.class.letter()),
        (Some(Binding { slot, space }), Target::Spirv) => format!("binding {slot}, set {space}"),
        (None, _) if resource.placement == Placement::Descriptor => "unbound".into(),
        (None, _) => resource.placement.word().replace('_', " "),
    }
}

pub(super) fn title(resource: &Resource, target: Target) -> String {
    format!("{} ({})", resource.name, place(resource, target))
}

pub(super) fn bindings(reflection: &Reflection) -> String {
    if reflection.resources.is_empty() {
        return "No resources\n".into();
    }
    let row = |resource: &Resource| {
        let counter = resource.counter_binding.map(|counter| match reflection.target {
            Target::Dxil => "counter".to_owned(),
            Target::Spirv => format!("counter at binding {}", counter.slot),
        });
        let is_implicit = resource.placement == Placement::Descriptor && !resource.explicit;
        let is_unused = !resource.used && !reflection.entry_points.is_empty();
        let notes = [is_implicit.then_some("implicit"), is_unused.then_some("unused"), counter.as_deref()];
        [
            resource.name.clone(),
            resource.kind.word().replace('_', " "),
            resource.access.word().replace('_', "-"),
            place(resource, reflection.target),
            resource.count.map_or("unbounded".into(), |count| count.to_string()),
            notes.into_iter().flatten().collect::<Vec<_>>().join(", "),
        ]
    };
    let heading = ["Name", "Kind", "Access", "Binding", "Count", "Notes"];
    format!("Resources\n{}", table(heading, reflection.resources.iter().map(row)))
}

pub(super) fn signatures(entry: &EntryPoint) -> String {
    let threads = entry.thread_group_size.map_or(String::new(), |[x, y, z]| format!(", {x} x {y} x {z} threads"));
    let title = format!("{} ({} shader{threads})\n", entry.name, entry.stage);
    let inputs = entry.inputs.iter().map(|variable| variable_row("in", variable));
    let rows: Vec<_> = inputs.chain(entry.outputs.iter().map(|variable| variable_row("out", variable))).collect();
    if rows.is_empty() {
        title
    } else {
        title + &table(["", "Name", "Type", "Semantic", "Location", "Interpolation"], rows)
    }
}

fn variable_row(direction: &str, variable: &StageVariable) -> [String; 6] {
    let shape = match (variable.rows, variable.columns) {
        (1, 1) => String::new(),
        (1, columns) => columns.to_string(),
        (rows, columns) => format!("{rows}x{columns}"),
    };
    let extents: String = variable.array_extents.iter().map(|extent| format!("[{extent}]")).collect();
    let component = ['x', 'y', 'z', 'w'][variable.component as usize];
    let is_numbered = variable.semantic_index > 0 || variable.system_value.is_none();
    [
        direction.into(),
        variable.name.clone(),
        format!("{}{shape}{extents}", variable.scalar.word()),
        if is_numbered {
            format!("{}{}", variable.semantic, variable.semantic_index)
        } else {
            variable.semantic.clone()
        },
        variable.location.map_or(String::new(), |location| format!("{location}.{component}")),
        variable.interpolation.map_or(String::new(), |mode| mode.word().replace('_', " ")),
    ]
}

/// A buffer's members at every depth. Those of an array's elements are shown for the first.
pub(super) fn members(title: &str, contents: &Type) -> String {
    let mut rows = Vec::new();
    add_members(contents, 0, 0, &mut rows);
    let size = match &contents.kind {
        TypeKind::Array { stride, element, .. } => format!("{} every {stride} bytes", element.spelling()),
        _ => format!("{} bytes", contents.size),
    };
    let rows = if rows.is_empty() { String::new() } else { table(["Offset", "Size", "Name", "Type"], rows) };
    format!("{title}: {size}\n{rows}")
}

fn add_members(ty: &Type, base: u32, depth: usize, rows: &mut Vec<[String; 4]>) {
    if let TypeKind::Array { element, .. } = &ty.kind {
        return add_members(element, base, depth, rows);
    }
    for member in ty.members() {
        let (offset, name) = (base + member.offset, "  ".repeat(depth) + &member.label());
        rows.push([offset.to_string(), member.ty.size.to_string(), name, member.ty.spelling()]);
        add_members(&member.ty, offset, depth + 1, rows);
    }
}

impl crate::Member {
    /// Its name, or those of its bit-fields with their widths.
    pub(super) fn label(&self) -> String {
        let fields: Vec<_> = self.bit_fields.iter().map(|field| format!("{}:{}", field.name, field.width)).collect();
        if fields.is_empty() { self.name.clone() } else { fields.join(" ") }
    }
}
