//! `-MJ`: command lines as `compile_commands.json`, from which editors learn how a shader is compiled.

use std::path::Path;

use hilsa_syntax::FileSystem;
use serde_json::json;

use super::flag::{self, Argument};
use super::words;

/// The flags that are about a whole run, and not about one of its compiles.
const RUN_FLAGS: [&str; 6] = ["MJ", "batch", "cache", "cache-size", "j", "watch"];

/// The JSON compilation database of these command lines, which have been parsed without error and run in `directory`.
pub fn compilation_database(
    compiles: impl Iterator<Item = Vec<String>>,
    directory: &Path,
    files: &dyn FileSystem,
) -> String {
    let entry = |written: Vec<String>| {
        let words = words::expand_response_files(&written, files).unwrap_or(written);
        let (mut arguments, mut input) = (vec!["hilsa".to_owned()], "");
        for argument in flag::arguments(&words, files) {
            match argument {
                Argument::Known(flag, values) => {
                    let (name, value) = flag.pair(&values);
                    let is_joined = value != values.join(" ");
                    if !RUN_FLAGS.contains(&name.as_str()) {
                        arguments.push(format!("-{name}"));
                        arguments.extend(values.into_iter().filter(|_| !is_joined).map(String::from));
                    }
                }
                Argument::Unknown(word) => arguments.push(word.into()),
                Argument::Input(word) => {
                    input = word;
                    arguments.push(word.into());
                }
            }
        }
        format!("\n{}", json!({ "directory": directory.to_string_lossy(), "file": input, "arguments": arguments }))
    };
    format!("[{}\n]\n", compiles.map(entry).collect::<Vec<_>>().join(","))
}
