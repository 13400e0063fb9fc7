//! The version of the validator that a container is for.
//!
//! A validator builds the flags and the parts of a container again and compares them, so each older one needs its own
//! layouts and its own oversights. Runtimes and drivers of its time expect the same.

use hilsa_core::{Code, Diagnostic, ResourceClass, Span, Stage, Stages};
use hilsa_interface::SubobjectKind;

use crate::analysis::ShaderFlags;
use crate::program::{Program, Unit};

/// The minor number of version 1.x.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Validator(pub u8);

impl Validator {
    pub const V1_6: Self = Self(6);
    pub const V1_7: Self = Self(7);
    pub const V1_8: Self = Self(8);
    pub const V1_9: Self = Self(9);
}

impl Program<'_> {
    pub fn validator(&self) -> Validator {
        self.options.validator_minor.map_or(Validator::V1_8.max(Validator(self.dialect.model.0)), Validator)
    }

    pub fn validator_fault(&self) -> Option<Diagnostic> {
        let (Validator(minor), model) = (self.validator(), self.dialect.model.0);
        let message = if !(Validator::V1_6..=Validator::V1_9).contains(&self.validator()) {
            format!("hilsa writes containers for validators 1.6 to 1.9, and not for 1.{minor}")
        } else if model > minor {
            format!("shader model 6.{model} needs validator 1.{model}, but `-validator-version` is 1.{minor}")
        } else {
            let in_group = |unit: &&Unit| self.stage_of(unit).is_some_and(|stage| Stages::GROUPED.contains(stage));
            let mut units = self.units.iter().filter(|_| self.validator() < Validator::V1_8).filter(in_group);
            let function = &units.find(|unit| unit.facts.flags.contains(ShaderFlags::USES_DERIVATIVES))?.function;
            let message = format!("`{}` takes derivatives in a thread group, which needs validator 1.8", function.name);
            return Some(Diagnostic::error(Code::InvalidOptions, function.span, message));
        };
        Some(Diagnostic::error(Code::InvalidOptions, Span::NONE, message))
    }

    /// A function's flags as the validator sees them. Before 1.8, some go by what the whole module declares.
    pub fn flags_for_validator(&self, mut flags: ShaderFlags) -> ShaderFlags {
        if self.validator() >= Validator::V1_8 {
            return flags;
        }
        let mut uavs = self.resources.class(ResourceClass::Uav).iter().map(|&id| &self.interface[id]);
        let promises_no_alias = self.dialect.model.0 >= 7 && !self.options.resources_may_alias && uavs.len() > 0;
        let has_multisampled = uavs.any(|uav| uav.kind.shape().is_some_and(|shape| shape.is_multisampled()));
        flags -= ShaderFlags::USES_DERIVATIVES | ShaderFlags::NEEDS_GROUP;
        flags -= ShaderFlags::DERIVATIVES_IN_MESH.when(self.is_library());
        flags
            | ShaderFlags::RESOURCES_DO_NOT_ALIAS.when(promises_no_alias)
            | ShaderFlags::WRITABLE_MULTISAMPLED.when(has_multisampled)
            | ShaderFlags::RAY_TRACING_1_1.when(self.has_tier_1_1_subobject())
    }

    fn has_tier_1_1_subobject(&self) -> bool {
        const ALLOW_ADDITIONS: u32 = 4;
        self.is_library()
            && self.interface.subobjects.iter().any(|subobject| match subobject.kind {
                SubobjectKind::StateObjectConfig { flags } => flags & ALLOW_ADDITIONS != 0,
                SubobjectKind::PipelineConfig { flags, .. } => flags.is_some(),
                _ => false,
            })
    }

    /// Whether a UAV in this module counts as one at a stage that not every device allows.
    pub fn needs_uavs_at_every_stage(&self) -> bool {
        match self.dialect.stage {
            Some(Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry) => true,
            Some(Stage::Pixel | Stage::Compute) => false,
            _ => self.validator() < Validator::V1_8,
        }
    }
}
