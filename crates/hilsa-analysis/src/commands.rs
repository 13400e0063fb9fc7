//! Command lines: from a compilation database, from a batch list, or guessed for a file that has none.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hilsa::command_line::{self, InputKind, Permutations};
use hilsa::{CommandLine, FileSystem, Goal, Options, Profile, ShaderModel, Target};
use serde::Deserialize;

use crate::files::{View, canonical};

/// How many of the permutations of one line of a batch list are offered.
const MAX_PERMUTATIONS: usize = 256;

/// One way to compile one shader.
pub struct Command {
    pub options: Options,
    pub view: View,
    /// The canonical path of the shader.
    pub input: PathBuf,
    /// The shader's name and what sets this command apart, for the user to choose by.
    pub label: String,
    /// Whether a build really runs it.
    pub is_configured: bool,
}

#[derive(Deserialize)]
struct DatabaseEntry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// The commands that could be read, and what was wrong with the others.
#[derive(Default)]
pub struct Loaded {
    pub commands: Vec<Arc<Command>>,
    pub problems: Vec<String>,
}

impl Loaded {
    /// Reads the text of the `compile_commands.json` at `path`. Its C++ compiles are passed over.
    pub fn add_database(&mut self, path: &Path, text: &str, view: &View, extra: &[String]) {
        let entries: Vec<DatabaseEntry> = serde_json::from_str(text).unwrap_or_else(|error| {
            self.problems.push(format!("{}: {error}", path.display()));
            Vec::new()
        });
        for DatabaseEntry { directory, file, arguments, command } in entries {
            let split = if cfg!(windows) { command_line::split } else { shlex::split };
            let words = arguments.or_else(|| split(&command?)).unwrap_or_default();
            let Some((program, arguments)) = words.split_first() else { continue };
            let view = View { directory: path.with_file_name("").join(directory), ..view.clone() };
            let program = Path::new(program).file_stem().unwrap_or_default().to_ascii_lowercase();
            match Command::parse(&[arguments, extra].concat(), view) {
                Ok(command) => self.commands.extend(command),
                Err(_) if program != "dxc" && program != "hilsa" => {}
                Err(reason) => self.problems.push(format!("{}: {}: {reason}", path.display(), file.display())),
            }
        }
    }

    /// Reads the text of the batch list at `path`.
    pub fn add_batch(&mut self, path: &Path, text: &str, view: &View, common: &[String]) {
        let mut problem = |line, reason| self.problems.push(format!("{}:{line}: {reason}", path.display()));
        let lines = Permutations::of_list(text, common).map_err(|(line, reason)| problem(line, reason));
        for (line, permutations) in lines.unwrap_or_default() {
            let parse = |index| Command::parse(&permutations.arguments(index), view.clone());
            match (0..permutations.count().min(MAX_PERMUTATIONS)).map(parse).collect::<Result<Vec<_>, _>>() {
                Ok(commands) => self.commands.extend(commands.into_iter().flatten()),
                Err(reason) => problem(line, reason),
            }
        }
    }
}

impl Command {
    /// `None` for a command line that compiles no HLSL.
    fn parse(arguments: &[String], view: View) -> Result<Option<Arc<Self>>, String> {
        let CommandLine { mut options, input_kind, .. } =
            CommandLine::parse(arguments, &view).map_err(|error| error.to_string())?;
        if input_kind != InputKind::Source || matches!(options.profile, Profile::RootSignature { .. }) {
            return Ok(None);
        }
        if options.goal == Goal::Preprocessed {
            options.goal = Goal::Interface;
        }
        let input = canonical(&view.directory.join(&options.input));
        let mut label = input.file_name().unwrap_or_default().display().to_string();
        for (name, value) in command_line::pairs(arguments) {
            if ["T", "E", "D", "spirv"].contains(&name.as_str()) {
                label += format!(" -{name} {value}").trim_end();
            }
        }
        Ok(Some(Arc::new(Self { options, view, input, label, is_configured: true })))
    }

    /// For a file that no command reads. It is taken for a library, so that it needs no entry point, and has the
    /// options of a neighbour if there is one.
    pub fn guess(input: &Path, view: &View, arguments: &[String], neighbour: Option<&Self>) -> Result<Self, String> {
        let (mut options, view) = match neighbour {
            Some(neighbour) => (neighbour.options.clone(), &neighbour.view),
            None => (CommandLine::parse(arguments, view).map_err(|error| error.to_string())?.options, view),
        };
        (options.input, options.goal) = (input.into(), Goal::Interface);
        options.include_dirs.push(view.directory.clone());
        if neighbour.is_some() {
            options.profile = Profile::Library(ShaderModel::LATEST);
        } else if let Ok(file) = view.read(input) {
            options.language.native_16bit |= file.text().contains("16_t");
            options.target = if file.text().contains("vk::") { Target::Spirv } else { options.target };
        }
        let label = format!("{} alone", input.file_name().unwrap_or_default().display());
        Ok(Self { options, view: view.clone(), input: input.into(), label, is_configured: false })
    }
}
