//! An entry point's three signatures as DXIL lists them, and the numbers by which code names their elements.

use hilsa_core::{EntryId, Scalar, VaryingId};
use hilsa_interface::{Direction, Interface, PackedAt, SystemValue, Varying};
use rustc_hash::FxHashMap;

use crate::ops::DxOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Input,
    Output,
    /// Patch constants, or a mesh shader's outputs for each primitive.
    Shared,
}

impl Side {
    pub const ALL: [Self; 3] = [Self::Input, Self::Output, Self::Shared];

    /// The signature that an operation's first three operands (element, row and column) address.
    pub fn of(op: DxOp) -> Option<Self> {
        use DxOp::*;
        match op {
            LoadInput | EvalSnapped | EvalSampleIndex | EvalCentroid | AttributeAtVertex => Some(Self::Input),
            StoreOutput | StoreVertexOutput | LoadOutputControlPoint => Some(Self::Output),
            StorePatchConstant | LoadPatchConstant | StorePrimitiveOutput => Some(Self::Shared),
            _ => None,
        }
    }
}

pub(crate) struct Element<'a> {
    pub varying: &'a Varying,
    pub name: &'a str,
    pub system_value: Option<SystemValue>,
    /// The semantic index of each row.
    pub indices: &'a [u32],
    pub columns: u8,
    pub scalar: Scalar,
    pub packed: Option<PackedAt>,
    /// One bit for each column that the code reads, or for an output, writes.
    pub used: u8,
    /// One bit for each column whose row is chosen at run time.
    pub indexed: u8,
}

impl Element<'_> {
    pub fn rows(&self) -> u32 {
        self.indices.len() as u32
    }

    pub fn kind(&self) -> u8 {
        self.system_value.map_or(0, |value| value as u8)
    }

    pub fn first_column(&self) -> u8 {
        self.packed.map_or(0, |at| at.column)
    }

    pub fn all_columns(&self) -> u8 {
        (1 << self.columns) - 1
    }
}

#[derive(Default)]
pub(crate) struct Signatures<'a> {
    lists: [Vec<Element<'a>>; 3],
    ids: FxHashMap<VaryingId, u32>,
}

impl<'a> Signatures<'a> {
    pub fn new(interface: &'a Interface, entry: EntryId) -> Self {
        let mut all = Self::default();
        for (id, varying) in interface.varyings_of(entry) {
            let (Some(semantic), Some(ty)) = (varying.element(), varying.numeric()) else { continue };
            if !semantic.interpretation.is_in_signature() {
                continue;
            }
            let side = match varying.direction {
                _ if varying.is_patch_constant() || varying.is_per_primitive() => Side::Shared,
                Direction::Input => Side::Input,
                _ => Side::Output,
            };
            let system_value = semantic.system_value;
            let list = &mut all.lists[side as usize];
            all.ids.insert(id, list.len() as u32);
            list.push(Element {
                varying,
                name: system_value.map_or(&semantic.semantic, |value| value.name()),
                system_value,
                indices: &semantic.indices,
                columns: ty.signature_size().1,
                scalar: listed_scalar(varying),
                packed: varying.packed,
                used: 0,
                indexed: 0,
            });
        }
        all
    }

    /// The number of a varying's element in its signature.
    pub fn id(&self, varying: VaryingId) -> u32 {
        self.ids[&varying]
    }

    pub fn list(&self, side: Side) -> &[Element<'a>] {
        &self.lists[side as usize]
    }

    pub fn element_mut(&mut self, side: Side, id: u32) -> &mut Element<'a> {
        &mut self.lists[side as usize][id as usize]
    }

    pub fn has_outputs(&self) -> bool {
        !self.list(Side::Output).is_empty() || !self.list(Side::Shared).is_empty()
    }

    pub fn find(&self, side: Side, value: SystemValue) -> Option<&Element<'a>> {
        self.list(side).iter().find(|element| element.system_value == Some(value))
    }

    pub fn has(&self, side: Side, values: &[SystemValue]) -> bool {
        values.iter().any(|&value| self.find(side, value).is_some())
    }

    /// One more than the highest packed component of a stream, counting four to a row.
    pub fn components(&self, side: Side, stream: u8) -> u32 {
        let end = |element: &Element| {
            let at = element.packed.filter(|_| element.varying.stream == stream)?;
            Some(4 * (at.row + element.rows() - 1) + u32::from(at.column + element.columns))
        };
        self.list(side).iter().filter_map(end).max().unwrap_or(0)
    }

    pub fn rows(&self, side: Side, stream: u8) -> u32 {
        self.components(side, stream).div_ceil(4)
    }

    /// Whether a pixel shader runs once for each sample.
    pub fn runs_per_sample(&self) -> bool {
        use hilsa_interface::Interpolation::{LinearSample, NoPerspectiveSample};
        self.has(Side::Input, &[SystemValue::SampleIndex])
            || self
                .list(Side::Input)
                .iter()
                .any(|it| matches!(it.varying.interpolation, LinearSample | NoPerspectiveSample))
    }
}

/// The type that a signature lists for a varying. The validator fixes it for most system values.
pub(crate) fn listed_scalar(varying: &Varying) -> Scalar {
    let declared = varying.numeric().expect("a varying that is no record").scalar;
    match varying.system_value() {
        None | Some(SystemValue::Target) => declared,
        Some(SystemValue::CullPrimitive) => Scalar::Bool,
        Some(_) if declared.is_float() => declared,
        Some(_) => declared.to_unsigned(),
    }
}

/// DXIL's component types from here on are `snorm` and `unorm` in turn, at 16, 32 and 64 bits.
pub(crate) const FIRST_NORMALIZED: u32 = 11;

/// Undoes [`component_type`]. A normalised type gives the floating-point one of its width.
pub(crate) fn scalar_of_component(code: u32, is_native_16bit: bool) -> Option<Scalar> {
    let code = match code.checked_sub(FIRST_NORMALIZED) {
        Some(normalized) => u32::from(component_type(Scalar::F16)) + normalized / 2,
        None => code,
    };
    let mut scalars = Scalar::ALL.into_iter().filter(|scalar| !(is_native_16bit && scalar.is_min_precision()));
    scalars.find(|&scalar| u32::from(component_type(scalar)) == code)
}

/// DXIL's number for the type of a component. It gives minimum precision as 16 bits.
pub(crate) fn component_type(scalar: Scalar) -> u8 {
    [1, 2, 2, 4, 6, 3, 3, 5, 7, 8, 8, 9, 10][scalar as usize]
}
