//! What debug information says of the compile that made it: the source, the arguments and the compiler.

use super::node::{Declarations, Node};
use crate::container::source_info::SourceInfo;
use crate::container::unwrap_database;
use crate::{CompilerVersion, Container, Hash, ReadError};

/// Whatever the container does not say is empty.
#[derive(Default)]
pub struct Compilation {
    /// The name and the text of each file.
    pub sources: Vec<(String, String)>,
    pub main_file: Option<String>,
    pub arguments: Arguments,
    /// These two are the module's. Those among the arguments come before them.
    pub entry_point: Option<String>,
    pub profile: Option<String>,
    pub hash: Option<Hash>,
    pub database_name: Option<String>,
    pub compiler: Option<CompilerVersion>,
    /// Whether there is code with debug information, and not only the source.
    pub has_code: bool,
}

pub enum Arguments {
    /// As on a command line.
    Words(Vec<String>),
    /// Each option without its dash, and its value. Either may be empty.
    Pairs(Vec<(String, String)>),
}

impl Default for Arguments {
    fn default() -> Self {
        Self::Words(Vec::new())
    }
}

impl Compilation {
    /// Reads a database, a container, or the content of its `ILDB` part.
    pub fn parse(bytes: &[u8]) -> Result<Self, ReadError> {
        let bytes = unwrap_database(bytes)?;
        let container = Container::parse_loose(&bytes)?;
        let has_code = container.part(b"ILDB").is_ok();
        let described = if let Ok(part) = container.part(b"SRCI") {
            let SourceInfo { names, contents, arguments } = SourceInfo::parse(part)?;
            let (main_file, sources) = (names.first().cloned(), names.into_iter().zip(contents).collect());
            Self { sources, main_file, arguments: Arguments::Pairs(arguments), ..Self::default() }
        } else if has_code {
            Declarations::read(container.program(b"ILDB")?.1, Self::of_module)?
        } else {
            Self::default()
        };
        Ok(Self {
            hash: optional(container.hash())?,
            database_name: optional(container.debug_name())?,
            compiler: optional(container.compiler_version())?,
            has_code,
            ..described
        })
    }

    fn of_module(module: &Declarations) -> Option<Self> {
        let sources = module.named("dx.source.contents").map(|file| file.at(0).string().zip(file.at(1).string()));
        let model = module.first("dx.shaderModel");
        let minor = Some(model.at(2).number()?).filter(|&minor| minor != 15).map_or("x".into(), |it| it.to_string());
        Some(Self {
            sources: sources.collect::<Option<_>>()?,
            main_file: module.first("dx.source.mainFileName").at(0).string(),
            arguments: Arguments::Words(
                module.first("dx.source.args").items().map(Node::string).collect::<Option<_>>()?,
            ),
            entry_point: module.first("dx.entryPoints").at(1).string(),
            profile: Some(format!("{}_{}_{minor}", model.at(0).string()?, model.at(1).number()?)),
            ..Self::default()
        })
    }
}

fn optional<T>(part: Result<T, ReadError>) -> Result<Option<T>, ReadError> {
    if let Err(ReadError::MissingPart(_)) = part { Ok(None) } else { part.map(Some) }
}
