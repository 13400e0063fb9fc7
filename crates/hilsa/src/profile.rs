//! Target profiles, such as `cs_6_0`.

use std::fmt;
use std::str::FromStr;

use hilsa_core::{ShaderModel, Stage};

/// What kind of binary to make, and for which shader model. It parses from the text of `-T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// One entry point: `cs_6_0` and the like.
    Shader(Stage, ShaderModel),
    /// Every entry point and exported function: `lib_6_3` and later.
    Library(ShaderModel),
    /// Only a root signature of version 1.`minor`, from the macro that the entry point's name gives.
    RootSignature {
        /// 0 or 1.
        minor: u8,
    },
}

impl Profile {
    /// `lib_6_x`: a library for the linker. It has shader model 6.8, and exports all that is not `static`.
    pub const OFFLINE_LIBRARY: Self = Self::Library(ShaderModel(15));

    pub(crate) fn stage(self) -> Option<Stage> {
        if let Self::Shader(stage, _) = self { Some(stage) } else { None }
    }

    pub(crate) fn model(self) -> ShaderModel {
        match self {
            Self::OFFLINE_LIBRARY => ShaderModel(8),
            Self::Shader(_, model) | Self::Library(model) => model,
            Self::RootSignature { .. } => ShaderModel(0),
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::OFFLINE_LIBRARY => f.write_str("lib_6_x"),
            Self::Library(model) => write!(f, "lib_6_{}", model.0),
            Self::Shader(stage, model) => write!(f, "{}_6_{}", stage.profile_prefix().unwrap_or("lib"), model.0),
            Self::RootSignature { minor } => write!(f, "rootsig_1_{minor}"),
        }
    }
}

/// Why a text is not a [`Profile`] that hilsa compiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProfileError(String);

impl fmt::Display for ProfileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ProfileError {}

impl FromStr for Profile {
    type Err = ProfileError;

    fn from_str(text: &str) -> Result<Self, ProfileError> {
        let refuse = |reason: &str| ProfileError(format!("profile `{text}` {reason}"));
        let unknown = || refuse("is unknown; profiles look like `cs_6_0`, `lib_6_3` or `rootsig_1_1`");
        let (prefix, version) = text.split_once('_').ok_or_else(unknown)?;
        let stage = Stage::all().find(|stage| stage.profile_prefix() == Some(prefix));
        let minor = match (prefix, version.split_once('_').ok_or_else(unknown)?) {
            ("rootsig", ("1", minor @ ("0" | "1"))) => {
                return Ok(Self::RootSignature { minor: u8::from(minor == "1") });
            }
            _ if stage.is_none() && prefix != "lib" => return Err(unknown()),
            (_, ("2" | "3" | "4" | "5", _)) => {
                return Err(refuse(
                    "needs DXBC or older bytecode, which is not supported; use shader model 6.0 to 6.8",
                ));
            }
            ("lib", ("6", "x")) => return Ok(Self::OFFLINE_LIBRARY),
            (_, ("6", minor)) => minor.parse().map_err(|_| unknown())?,
            _ => return Err(unknown()),
        };
        match (stage, ShaderModel(minor)) {
            (_, ShaderModel(10)) => Err(refuse("is not supported: shader model 6.10 is a preview")),
            (_, model) if model > ShaderModel::LATEST => {
                Err(refuse(&format!("is not supported: the latest shader model is {}", ShaderModel::LATEST)))
            }
            (Some(stage @ (Stage::Mesh | Stage::Amplification)), ShaderModel(..5)) => {
                Err(refuse(&format!("does not exist: {stage} shaders need shader model 6.5")))
            }
            (Some(stage), model) => Ok(Self::Shader(stage, model)),
            (None, model) => Ok(Self::Library(model)),
        }
    }
}
