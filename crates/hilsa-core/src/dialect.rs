//! The choices of a compile that every phase may depend on.

use std::fmt;

use crate::Target;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LanguageVersion {
    V2016,
    V2017,
    V2018,
    #[default]
    V2021,
    V202x,
}

impl LanguageVersion {
    /// As `-HV` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::V2016 => "2016",
            Self::V2017 => "2017",
            Self::V2018 => "2018",
            Self::V2021 => "2021",
            Self::V202x => "202x",
        }
    }
}

/// The minor number of a shader model 6.x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel(pub u8);

impl ShaderModel {
    pub const LATEST: Self = Self(9);
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "6.{}", self.0)
    }
}

/// Whether the elements of a row or of a column lie next to each other in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Majorness {
    Row,
    #[default]
    Column,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stage {
    Pixel,
    Vertex,
    Geometry,
    Hull,
    Domain,
    Compute,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Mesh,
    Amplification,
    /// A node of a work graph.
    Node,
}

/// Each stage with its name in `[shader("...")]` and its profile prefix, in the order of the enum.
const STAGES: [(Stage, &str, Option<&str>); 15] = [
    (Stage::Pixel, "pixel", Some("ps")),
    (Stage::Vertex, "vertex", Some("vs")),
    (Stage::Geometry, "geometry", Some("gs")),
    (Stage::Hull, "hull", Some("hs")),
    (Stage::Domain, "domain", Some("ds")),
    (Stage::Compute, "compute", Some("cs")),
    (Stage::RayGeneration, "raygeneration", None),
    (Stage::Intersection, "intersection", None),
    (Stage::AnyHit, "anyhit", None),
    (Stage::ClosestHit, "closesthit", None),
    (Stage::Miss, "miss", None),
    (Stage::Callable, "callable", None),
    (Stage::Mesh, "mesh", Some("ms")),
    (Stage::Amplification, "amplification", Some("as")),
    (Stage::Node, "node", None),
];

impl Stage {
    pub fn all() -> impl Iterator<Item = Self> {
        STAGES.iter().map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        STAGES[self as usize].1
    }

    /// The `cs` of `cs_6_0`. Ray-tracing stages and nodes exist only in libraries.
    pub fn profile_prefix(self) -> Option<&'static str> {
        STAGES[self as usize].2
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A set of stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stages(u16);

impl Stages {
    pub const ALL: Self = Self(u16::MAX);
    /// The stages that run in thread groups, as a node does unless it is launched by thread.
    pub const GROUPED: Self = Self::of(&[Stage::Compute, Stage::Mesh, Stage::Amplification, Stage::Node]);
    pub const RAY_TRACING: Self = Self::of(&[
        Stage::RayGeneration,
        Stage::Intersection,
        Stage::AnyHit,
        Stage::ClosestHit,
        Stage::Miss,
        Stage::Callable,
    ]);

    pub const fn of(stages: &[Stage]) -> Self {
        match stages {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u16).union(Self::of(rest)),
        }
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & 1 << stage as u16 != 0
    }
}

/// Which language is being compiled, and for what.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub target: Target,
    /// `None` for a library profile.
    pub stage: Option<Stage>,
    pub model: ShaderModel,
    pub version: LanguageVersion,
    /// `-enable-16bit-types`.
    pub native_16bit: bool,
    /// `-Zpr` or `-Zpc`.
    pub majorness: Majorness,
}
