//! Draws a buffer as rows of 16 bytes, so that wasted room shows.

use std::collections::BTreeMap;
use std::fmt::Write;

use hilsa_core::Majorness;
use hilsa_interface::ROW_BYTES;

use crate::model::matrix_vectors;
use crate::names::Word;
use crate::{Type, TypeKind};

/// Of a longer array, only the first two elements and the last are drawn.
const FULLY_DRAWN_ELEMENTS: u32 = 4;

/// How many characters a byte gets: the fewest that let all names fit.
const SCALES: [u32; 3] = [4, 5, 6];

/// What a cell needs beside its text: its border and a space on either side.
const CELL_FRAME: usize = 3;

/// A scalar or a vector, or the part of one that lies in one row.
struct Cell {
    size: u32,
    name: String,
    ty: String,
}

#[derive(Default)]
struct Sheet {
    /// By offset.
    cells: BTreeMap<u32, Cell>,
    /// The elements that are left out, by their first row.
    omissions: BTreeMap<u32, String>,
}

pub(super) fn draw(title: &str, contents: &Type) -> String {
    let mut sheet = Sheet::default();
    sheet.add(contents, "", 0);
    let fits =
        |scale: &u32| sheet.cells.values().all(|it| it.name.chars().count() + CELL_FRAME <= (it.size * scale) as usize);
    let scale = SCALES.into_iter().find(fits).unwrap_or(SCALES[SCALES.len() - 1]);
    let padding = u64::from(contents.size).saturating_sub(value_bytes(contents));
    let rule = "─".repeat((ROW_BYTES * scale) as usize - 1);
    let mut text = format!("{title}: {} bytes, {padding} of them padding\n       ┌{rule}┐\n", contents.size);

    let mut rows: Vec<u32> = sheet.cells.keys().map(|offset| offset / ROW_BYTES).collect();
    rows.dedup();
    let mut next = 0;
    for row in rows {
        let omissions: Vec<_> = sheet.omissions.range(next.max(1) - 1..row).map(|(_, names)| names.as_str()).collect();
        if row > next {
            let what = if omissions.is_empty() { "padding".into() } else { omissions.join(", ") };
            let note = format!("{} bytes: {what}", (row - next) * ROW_BYTES);
            _ = writeln!(text, "     ⋮ {}│", fill(&note, ROW_BYTES * scale));
        }
        _ = writeln!(text, "{:6} {}│", row * ROW_BYTES, sheet.row(row * ROW_BYTES, scale));
        next = row + 1;
    }
    text + &format!("       └{rule}┘\n")
}

/// The bytes of a type that are no padding.
fn value_bytes(ty: &Type) -> u64 {
    match &ty.kind {
        TypeKind::Scalar { .. } | TypeKind::Vector { .. } => ty.size.into(),
        &TypeKind::Matrix { scalar, rows, columns, .. } => u64::from(scalar.bytes() * u32::from(rows * columns)),
        TypeKind::Array { length, element, .. } => value_bytes(element) * u64::from(length.unwrap_or(0)),
        TypeKind::Struct { members } => members.iter().map(|member| value_bytes(&member.ty)).sum(),
    }
}

/// A cell of `width` characters with its left border. The end of a long text tells more than its start.
fn fill(text: &str, width: u32) -> String {
    let room = width as usize - CELL_FRAME;
    match text.chars().count().saturating_sub(room) {
        0 => format!("│ {text:room$} "),
        excess => format!("│ …{} ", text.chars().skip(excess + 1).collect::<String>()),
    }
}

impl Sheet {
    fn add(&mut self, ty: &Type, path: &str, offset: u32) {
        match &ty.kind {
            TypeKind::Scalar { .. } | TypeKind::Vector { .. } => self.add_value(path, &ty.name, offset, ty.size),
            &TypeKind::Matrix { scalar, rows, columns, majorness, stride } => {
                let (count, lanes) = matrix_vectors(rows, columns, majorness);
                let word = if majorness == Majorness::Row { "row" } else { "column" };
                let vector = if lanes == 1 { scalar.word().into() } else { format!("{}{lanes}", scalar.word()) };
                for index in 0..count {
                    self.add_value(
                        &format!("{path} {word} {index}"),
                        &vector,
                        offset + index * stride,
                        lanes * scalar.bytes(),
                    );
                }
            }
            TypeKind::Array { length, stride, element } => {
                self.add_array(element, length.unwrap_or(0), *stride, path, offset)
            }
            TypeKind::Struct { members } => {
                for member in members {
                    let path = match path {
                        _ if member.is_base => path.to_owned(),
                        "" => member.label(),
                        _ => format!("{path}.{}", member.label()),
                    };
                    self.add(&member.ty, &path, offset + member.offset);
                }
            }
        }
    }

    fn add_array(&mut self, element: &Type, length: u32, stride: u32, path: &str, offset: u32) {
        let omitted = if length > FULLY_DRAWN_ELEMENTS { 2..length - 1 } else { length..length };
        for index in (0..omitted.start).chain(omitted.end..length) {
            self.add(element, &format!("{path}[{index}]"), offset + index * stride);
        }
        if omitted.is_empty() {
            return;
        }
        // Where elements share rows, those in a row that is drawn anyway must not look like padding.
        let (start, end) = (offset + omitted.start * stride, offset + omitted.end * stride);
        let head = start..end.min(start.next_multiple_of(ROW_BYTES));
        let tail = head.end.max(end - end % ROW_BYTES)..end;
        for bytes in [head, tail] {
            self.add_value(&format!("{path}[…]"), &element.name, bytes.start, bytes.len() as u32);
        }
        self.omissions.insert(start / ROW_BYTES, format!("{path}[{}] to {path}[{}]", omitted.start, omitted.end - 1));
    }

    fn add_value(&mut self, name: &str, ty: &str, mut offset: u32, size: u32) {
        let end = offset + size;
        while offset < end {
            let size = (end - offset).min(ROW_BYTES - offset % ROW_BYTES);
            let share = |cell: &mut Cell| {
                cell.name += &format!(" / {name}");
                (cell.size, cell.ty) = (cell.size.max(size), String::new());
            };
            self.cells.entry(offset).and_modify(share).or_insert_with(|| Cell {
                size,
                name: name.into(),
                ty: ty.into(),
            });
            offset += size;
        }
    }

    fn row(&self, start: u32, scale: u32) -> String {
        let padding = |bytes: u32| {
            if bytes == 0 { String::new() } else { format!("│{}", "░".repeat((bytes * scale) as usize - 1)) }
        };
        let (mut text, mut at, end) = (String::new(), start, start.saturating_add(ROW_BYTES));
        let mut cells = self.cells.range(start..end).peekable();
        while let Some((&offset, cell)) = cells.next() {
            let size = cell.size.min(cells.peek().map_or(end, |&(&next, _)| next) - offset);
            let typed = format!("{}: {}", cell.name, cell.ty);
            let has_room = !cell.ty.is_empty() && typed.chars().count() + CELL_FRAME <= (size * scale) as usize;
            text += &padding(offset - at);
            text += &fill(if has_room { &typed } else { &cell.name }, size * scale);
            at = offset + size;
        }
        text + &padding(end - at)
    }
}
