//! Fills the generated structs from C and from Rust, by the names that a user would write.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use hilsa_testkit::{Result, tools};
use serde_json::Value;

use crate::generate::{Leaf, Shader, Step};
use crate::{member, number, storage_indices};

/// The bytes of each buffer's struct, on which the two languages must agree.
pub fn fill(shader: &Shader, types: &[&Value], folder: &Path) -> Result<Vec<Vec<u8>>> {
    let (c_header, rust_header) =
        (fs::read_to_string(folder.join("shader.h"))?, fs::read_to_string(folder.join("shader.rs"))?);
    let (c_fields, rust_fields) = (Fields::of_c(&c_header), Fields::of_rust(&rust_header));
    let mut c = String::from("#include \"shader.h\"\n#include <stdio.h>\nint main(void) {\n");
    let mut rust = String::from("include!(\"shader.rs\");\nfn main() {\n");
    for (buffer, ty) in shader.buffers.iter().zip(types) {
        let (name, record) = (&buffer.name, &buffer.ty);
        _ = writeln!(c, "static {record} {name};");
        _ = writeln!(rust, "let mut {name} = {record}::default();");
        for leaf in &buffer.leaves {
            _ = writeln!(c, "{name}{} = {};", c_fields.path(record, ty, leaf), leaf.value);
            _ = writeln!(rust, "{name}{} = {} as _;", rust_fields.path(record, ty, leaf), leaf.value);
        }
        _ = writeln!(
            c,
            "for (size_t i = 0; i < sizeof {name}; i++) printf(\"%d \", ((uint8_t *)&{name})[i]);\nputs(\"\");"
        );
        _ = writeln!(
            rust,
            "for byte in unsafe {{ std::mem::transmute::<_, [u8; size_of::<{record}>()]>({name}) }} {{ print!(\"{{byte}} \"); }}\nprintln!();"
        );
    }
    fs::write(folder.join("fill.c"), c + "}\n")?;
    fs::write(folder.join("fill.rs"), rust + "}\n")?;

    let run = |command: &str| {
        let mut words = command.split_whitespace();
        tools::run(Command::new(words.next().unwrap_or_default()).args(words).current_dir(folder))
    };
    run("c++ -x c++ -std=c++11 -Wall -Wextra -Werror -fsyntax-only fill.c")?;
    run("cc -std=c11 -Wall -Wextra -pedantic -Werror fill.c -o from_c")?;
    run("rustc --edition 2024 -D warnings fill.rs -o from_rust")?;
    let printed = tools::run(&mut Command::new(folder.join("from_c")))?;
    if printed != tools::run(&mut Command::new(folder.join("from_rust")))? {
        return Err("the C and the Rust structs differ".into());
    }
    printed.lines().map(|line| line.split_whitespace().map(|byte| Ok(byte.parse()?)).collect()).collect()
}

/// For each struct of a header, its fields' names and element types.
struct Fields<'a>(HashMap<&'a str, HashMap<&'a str, &'a str>>);

impl<'a> Fields<'a> {
    /// `field` picks a name and a type from the words of a line within a struct.
    fn parse(header: &'a str, keyword: &str, field: fn(&[&'a str]) -> Option<(&'a str, &'a str)>) -> Self {
        let is_name = |word: &&str| word.starts_with(|letter: char| letter.is_alphabetic());
        let words = |line: &'a str| -> Vec<&'a str> {
            let code = line.split("//").next().unwrap_or_default();
            code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(is_name).collect()
        };
        let record = |text: &'a str| {
            let (name, body) = text.split_once(" {")?;
            Some((name, body.split('}').next()?.lines().filter_map(|line| field(&words(line))).collect()))
        };
        Self(header.split(keyword).skip(1).filter_map(record).collect())
    }

    fn of_c(header: &'a str) -> Self {
        Self::parse(header, "typedef struct ", |words| words.last_chunk().map(|&[ty, name]| (name, ty)))
    }

    fn of_rust(header: &'a str) -> Self {
        Self::parse(header, "pub struct ", |words| words.last_chunk().map(|&[name, ty]| (name, ty)))
    }

    /// The host's way to a leaf, following the documented rules for `_last`, `.value` and reserved words.
    fn path(&self, mut record: &'a str, mut ty: &Value, leaf: &Leaf) -> String {
        let (mut done, mut field, mut subscripts) = (String::new(), String::new(), String::new());
        let mut close = |record: &mut &'a str, field: &str, subscripts: &str| {
            let fields = &self.0[*record];
            let name = if fields.contains_key(field) { field.to_owned() } else { format!("{field}_") };
            *record = fields[name.as_str()];
            done += &format!(".{name}{subscripts}");
        };
        for step in &leaf.path {
            let is_split =
                subscripts.is_empty() && self.0[record].keys().any(|it| it.starts_with(&format!("{field}_last")));
            match *step {
                Step::Field(ref name) => {
                    if !field.is_empty() {
                        close(&mut record, &field, &std::mem::take(&mut subscripts));
                    }
                    (field, ty) = (name.clone(), &member(ty, name)["type"]);
                }
                Step::Element(index) => {
                    let is_last = is_split && index + 1 == number(&ty["length"]);
                    let is_padded = number(&ty["stride"]) > number(&ty["element"]["size"]);
                    ty = &ty["element"];
                    if is_last {
                        field += "_last";
                        continue;
                    }
                    subscripts += &format!("[{index}]");
                    let element =
                        self.0[record].get(field.as_str()).or(self.0[record].get(format!("{field}_").as_str()));
                    if is_padded && ty["kind"] != "array" && element.is_some_and(|it| it.starts_with("Padded")) {
                        close(&mut record, &field, &std::mem::take(&mut subscripts));
                        field = "value".into();
                    }
                }
                Step::Lane(lane) => subscripts += &format!("[{lane}]"),
                Step::Cell { row, column } => {
                    let (vector, lane) = storage_indices(ty, row, column);
                    let vectors = storage_indices(ty, number(&ty["rows"]), number(&ty["columns"])).0;
                    if is_split && vector + 1 == vectors {
                        field += "_last";
                    } else {
                        subscripts += &format!("[{vector}]");
                    }
                    subscripts += &format!("[{lane}]");
                }
            }
        }
        close(&mut record, &field, &subscripts);
        done
    }
}
