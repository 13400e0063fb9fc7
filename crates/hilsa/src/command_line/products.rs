//! The contents of each kind of output file.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::{CommandLine, Product, UsageError};
use crate::Artifacts;
use crate::reflect::Reflection;

const BYTES_PER_HEADER_LINE: usize = 12;

type File<'a> = (PathBuf, Cow<'a, [u8]>);

impl CommandLine {
    /// Whether a product's path is a directory, in which the compile chooses the name. `-Fd` allows that.
    pub fn names_directory(&self, product: Product) -> bool {
        product == Product::DebugDatabase && self.options.dxil.debug_name.is_none()
    }

    /// The target of the dependency rule: the first kind of product that is written to a file, or else the input.
    fn rule_target(&self) -> &Path {
        let files =
            self.outputs.iter().filter(|output| output.0 != Product::Dependencies && output.1 != Path::new("-"));
        files.min_by_key(|output| output.0).map_or(&self.options.input, |output| &output.1)
    }

    /// Has `-MD` write `TARGET.d`, since the compiles of a batch share their inputs.
    pub fn name_dependency_file_after_target(&mut self) {
        let mut name = self.rule_target().as_os_str().to_owned();
        name.push(".d");
        let output = self.outputs.iter_mut().find(|output| output.0 == Product::Dependencies);
        if let Some((_, path)) = output.filter(|_| self.implies_dependency_file) {
            *path = name.into();
        }
    }

    /// Each file that is to be written, with its contents. The name `-` may come more than once.
    pub fn products<'a>(&self, artifacts: &'a Artifacts, dependencies: &[String]) -> Result<Vec<File<'a>>, UsageError> {
        let file = |&(product, ref path): &(Product, PathBuf)| {
            let bytes = self.contents(product, artifacts, dependencies)?;
            let is_text = matches!(product, Product::Listing | Product::Header | Product::Text);
            let is_directory = self.names_directory(product) && path != Path::new("-");
            let path = match &artifacts.debug_database {
                Some(database) if is_directory => path.join(&database.name),
                _ => path.clone(),
            };
            let bytes = if is_text { self.encode(bytes, &path) } else { bytes };
            Ok((path, bytes))
        };
        self.outputs.iter().map(file).collect()
    }

    /// Text as its file is to hold it: with `-encoding wide`, in units of `wchar_t` after a byte-order mark.
    pub fn encode<'a>(&self, text: Cow<'a, [u8]>, file: &Path) -> Cow<'a, [u8]> {
        if !self.wide_text || file == Path::new("-") {
            return text;
        }
        let marked = format!("\u{feff}{}", String::from_utf8_lossy(&text));
        if cfg!(windows) {
            marked.encode_utf16().flat_map(u16::to_ne_bytes).collect()
        } else {
            marked.chars().map(u32::from).flat_map(u32::to_ne_bytes).collect()
        }
    }

    /// What the file of a product is to hold, after a compile with this command line's options.
    pub fn contents<'a>(
        &self,
        product: Product,
        artifacts: &'a Artifacts,
        dependencies: &[String],
    ) -> Result<Cow<'a, [u8]>, UsageError> {
        let absent = |name: &str| UsageError(format!("the shader has no {name} to write"));
        let part = |bytes: &'a Option<Vec<u8>>, name| bytes.as_deref().map(Cow::from).ok_or_else(|| absent(name));
        let text = |text: String| Cow::from(text.into_bytes());
        let described = || match &artifacts.reflection {
            Some(reflection) => crate::isolated(|| self.print(product, reflection)),
            None => self.outputs.iter().zip(&artifacts.printed).find(|(output, _)| output.0 == product)?.1.clone(),
        };
        Ok(match product {
            Product::Object => artifacts.binary.as_slice().into(),
            Product::Text => artifacts.text.as_bytes().into(),
            Product::Listing => artifacts.listing.as_ref().ok_or_else(|| absent("listing"))?.as_bytes().into(),
            Product::Direct3dReflection => part(&artifacts.direct3d_reflection, "reflection")?,
            Product::RootSignature => part(&artifacts.root_signature, "root signature")?,
            Product::Hash => artifacts.hash.ok_or_else(|| absent("hash"))?.to_bytes().into(),
            Product::DebugDatabase => {
                artifacts.debug_database.as_ref().ok_or_else(|| absent("debug information"))?.bytes.as_slice().into()
            }
            Product::PrivateData => part(&artifacts.private_data, "private data")?,
            Product::Verification => b"root signature verification succeeded.\n".into(),
            Product::Header => text(c_header(self, &artifacts.binary)),
            Product::Dependencies => text(make_rule(self, dependencies).map_err(UsageError)?),
            Product::Includes => text(dependencies.iter().skip(1).flat_map(|path| [path, "\n"]).collect()),
            Product::Reflection | Product::Layouts | Product::HostHeader(_) => {
                text(described().ok_or_else(|| absent("reflection"))?)
            }
        })
    }

    /// The text of a product that is made from the reflection.
    pub(super) fn print(&self, product: Product, reflection: &Reflection) -> Option<String> {
        match product {
            Product::Reflection => Some(reflection.to_json()),
            Product::Layouts => Some(reflection.draw_layouts()),
            Product::HostHeader(language) => Some(reflection.host_header_with(language, &self.host)),
            _ => None,
        }
    }
}

fn c_header(command: &CommandLine, binary: &[u8]) -> String {
    let entry = command.options.entry.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let variable = command.header_variable.clone().unwrap_or_else(|| format!("g_{entry}"));
    let mut text = format!("const unsigned char {variable}[] = {{\n");
    for line in binary.chunks(BYTES_PER_HEADER_LINE) {
        text.push(' ');
        text.extend(line.iter().map(|byte| format!(" {byte:#04x},")));
        text.push('\n');
    }
    text + "};\n"
}

fn make_rule(command: &CommandLine, dependencies: &[String]) -> Result<String, String> {
    let mut rule = escape(&command.rule_target().to_string_lossy())? + ":";
    for path in dependencies {
        rule += &format!(" \\\n  {}", escape(path)?);
    }
    Ok(rule + "\n")
}

/// Spells a path so that both Make and Ninja read it back.
fn escape(path: &str) -> Result<String, String> {
    // Neither knows Windows's verbatim paths, which are what Rust's `canonicalize` gives.
    let path = match path.strip_prefix(r"\\?\") {
        Some(rest) => &rest.strip_prefix(r"UNC\").map_or_else(|| rest.into(), |share| format!(r"\\{share}")),
        None => path,
    };
    let (mut escaped, mut backslashes) = (String::new(), 0);
    for (index, character) in path.char_indices() {
        match character {
            '\n' | '\r' => return Err(format!("a dependency file cannot name {path:?}, which holds a line break")),
            ' ' | '\t' => escaped.extend(std::iter::repeat_n('\\', backslashes + 1)),
            // Both tools know a Windows drive, as in `C:\`, by itself.
            ':' if index == 1 && path[2..].starts_with(['/', '\\']) => {}
            '#' | ':' => escaped.push('\\'),
            '$' => escaped.push('$'),
            _ => {}
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        escaped.push(character);
    }
    Ok(escaped)
}

#[test]
fn awkward_paths_are_escaped() {
    assert_eq!(escape(r"C:\my game\#1\$a:b\ c").unwrap(), r"C:\my\ game\\#1\$$a\:b\\\ c");
    assert_eq!(escape(r"\\?\C:\a.h").unwrap(), r"C:\a.h");
    assert_eq!(escape(r"\\?\UNC\server\share\a.h").unwrap(), r"\\server\share\a.h");
    assert!(escape("a\nb").is_err());
}
