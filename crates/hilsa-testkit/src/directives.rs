//! The `// NAME: text` lines that say how to build a test.

use crate::Result;

/// Lines that the harness reads, then those that the referee reads.
const NAMES: &[&str] = &[
    "ARGS",
    "TARGET",
    "SPIRV",
    "SPIRV-THEN",
    "SPIRV-NOT",
    "DXIL",
    "DXIL-THEN",
    "DXIL-NOT",
    "INTERPRET",
    "DEBUGGER",
    "DRAW",
    "DISPATCH",
    "PUSH",
    "SPECIALIZE",
    "WAVE",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Spirv,
    Dxil,
}

impl Target {
    /// The directive that lists text expected in this target's disassembly.
    pub fn directive(self) -> &'static str {
        match self {
            Self::Spirv => "SPIRV",
            Self::Dxil => "DXIL",
        }
    }
}

/// One `ARGS` line for one target.
#[derive(Clone, Debug)]
pub struct Configuration {
    pub target: Target,
    pub arguments: Vec<String>,
}

impl Configuration {
    pub fn blame(&self, failure: &crate::Failure) -> crate::Failure {
        format!("with {}:\n{failure}", self.arguments.join(" ")).into()
    }

    pub fn needs_validator_1_9(&self) -> bool {
        self.target == Target::Dxil && self.arguments.iter().any(|argument| argument.ends_with("_6_9"))
    }

    pub fn has(&self, prefix: &str) -> bool {
        self.arguments.iter().any(|argument| argument.starts_with(prefix))
    }

    #[must_use]
    pub fn with(mut self, arguments: &str) -> Self {
        self.arguments.extend(arguments.split_whitespace().map(String::from));
        self
    }

    /// Adds `arguments` unless the test has its own argument that starts with `prefix`.
    #[must_use]
    pub fn or_else(self, prefix: &str, arguments: &str) -> Self {
        if self.has(prefix) { self } else { self.with(arguments) }
    }
}

pub struct Directives<'a> {
    pub source: &'a str,
    lines: Vec<(&'a str, &'a str)>,
}

impl<'a> Directives<'a> {
    /// Refuses an unknown name, since a misspelt expectation would otherwise pass.
    pub fn parse(source: &'a str) -> Result<Self> {
        let is_name = |name: &str| name.len() > 3 && name.bytes().all(|c| c.is_ascii_uppercase() || c == b'-');
        let pairs = source.lines().filter_map(|line| line.trim_start().strip_prefix("// ")?.split_once(':'));
        let lines: Vec<_> = pairs.filter(|(name, _)| is_name(name)).map(|(name, text)| (name, text.trim())).collect();
        match lines.iter().find(|(name, _)| !NAMES.contains(name)) {
            Some((name, _)) => Err(format!("unknown directive `{name}`; the known ones are {NAMES:?}").into()),
            None => Ok(Self { source, lines }),
        }
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &'a str> {
        self.lines.iter().filter(move |line| line.0 == name).map(|line| line.1)
    }

    /// The lines about a target's disassembly, in order, each with what follows the target's name, such as `-NOT`.
    pub fn expectations(&self, target: Target) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.lines.iter().filter_map(move |&(name, text)| Some((name.strip_prefix(target.directive())?, text)))
    }

    /// The `ARGS` lines. A test without any has one that is empty.
    pub fn argument_lines(&self) -> Vec<&'a str> {
        let lines: Vec<_> = self.all("ARGS").collect();
        if lines.is_empty() { vec![""] } else { lines }
    }

    /// Each `ARGS` line for both targets, unless it says `-spirv` or the test has a `TARGET` line.
    pub fn configurations(&self) -> Result<Vec<Configuration>> {
        let targets: &[Target] = match self.all("TARGET").next() {
            None => &[Target::Spirv, Target::Dxil],
            Some("spirv") => &[Target::Spirv],
            Some("dxil") => &[Target::Dxil],
            Some(other) => return Err(format!("TARGET is `spirv` or `dxil`, not `{other}`").into()),
        };
        let mut configurations = Vec::new();
        for line in self.argument_lines() {
            let is_spirv = line.split_whitespace().any(|argument| argument == "-spirv");
            for &target in if is_spirv { &[Target::Spirv] } else { targets } {
                let configuration = Configuration { target, arguments: Vec::new() }.with(line);
                configurations.push(match target {
                    Target::Spirv if !is_spirv => {
                        configuration.with("-spirv").or_else("-fspv-target-env", "-fspv-target-env=vulkan1.3")
                    }
                    _ => configuration,
                });
            }
        }
        Ok(configurations)
    }
}
