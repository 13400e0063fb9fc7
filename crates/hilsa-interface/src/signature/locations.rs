//! Gives Vulkan's stage variables their locations, and clip and cull distances their array elements.

use std::collections::BTreeMap;

use hilsa_core::{Code, Diagnostic, Diagnostics, EntryId, Stage, VaryingId};

use super::{Direction, Element, Interpretation, NumericType, SignaturePoint, SystemValue, Varying, VulkanSlot};
use crate::Interface;

/// Far more than any device has, and few enough to keep a list of.
const MAX_LOCATIONS: u32 = 4096;

/// The order in which variables without `vk::location` are numbered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LocationOrder {
    #[default]
    Declaration,
    /// `-fvk-stage-io-order=alpha`.
    Alphabetical,
    /// `-pack-optimized`: small variables share a location.
    Packed,
}

impl Element {
    /// Whether Vulkan has no built-in variable for this.
    pub fn needs_location(&self) -> bool {
        use SignaturePoint::*;
        match self.system_value {
            None | Some(SystemValue::Target) => true,
            Some(SystemValue::IsFrontFace) => self.point == GeometryOut,
            Some(SystemValue::RenderTargetArrayIndex | SystemValue::ViewportArrayIndex) => {
                matches!(self.point, HullPointIn | HullPointOut | DomainPointIn | GeometryVertexIn)
            }
            Some(_) => false,
        }
    }
}

impl NumericType {
    /// How many locations it takes, and how many 32-bit components of each.
    fn locations(&self) -> (u32, u32) {
        let is_vector = self.rows == 1 || self.columns == 1;
        let (vectors, lanes) = if is_vector { (1, self.rows * self.columns) } else { (self.rows, self.columns) };
        let words = u32::from(lanes) * self.scalar.bytes().div_ceil(4);
        (self.elements().saturating_mul(u32::from(vectors) * words.div_ceil(4)), words.min(4))
    }

    /// The number of scalars.
    pub fn components(&self) -> u32 {
        self.elements().saturating_mul(u32::from(self.rows * self.columns))
    }
}

fn locations(varying: &Varying) -> (u32, u32) {
    varying.numeric().map_or((1, 4), NumericType::locations)
}

impl Interface {
    /// Sets `vulkan` on each of an entry point's varyings that is still `Implied` but is no built-in variable.
    pub fn assign_locations(&mut self, entry: EntryId, order: LocationOrder, diagnostics: &mut Diagnostics) {
        for direction in [Direction::Input, Direction::Output] {
            let side: Vec<_> =
                self.varyings_of(entry).filter(|it| it.1.direction == direction).map(|it| it.0).collect();
            for value in [SystemValue::ClipDistance, SystemValue::CullDistance] {
                self.join_distances(&side, value);
            }
            let is_waiting = |id: &VaryingId| {
                self[*id].vulkan == VulkanSlot::Implied && self[*id].element().is_some_and(Element::needs_location)
            };
            let waiting: Vec<_> = side.iter().copied().filter(is_waiting).collect();
            let explicit = side.iter().find(|&&id| matches!(self[id].vulkan, VulkanSlot::Location { .. }));
            if let (Some(&with), Some(&without)) = (explicit, waiting.first()) {
                let message = format!("`{}` needs a `vk::location`, since others have one", self[without].name);
                diagnostics.report(
                    Diagnostic::error(Code::InvalidLocation, self[without].span, message)
                        .related(self[with].span, "here"),
                );
            } else if let Some(&huge) = side.iter().find(|&&id| locations(&self[id]).0 > MAX_LOCATIONS) {
                let message = format!("`{}` takes more than {MAX_LOCATIONS} locations", self[huge].name);
                diagnostics.error(Code::SignatureOverflow, self[huge].span, message);
            } else {
                let is_tessellated = matches!(
                    (self[entry].stage, direction),
                    (Stage::Hull, Direction::Output) | (Stage::Domain, Direction::Input)
                );
                self.number(waiting, order, is_tessellated);
                self.report_shared_locations(&side, diagnostics);
            }
        }
    }

    /// Lays all distances of one kind end to end, in order of semantic index.
    fn join_distances(&mut self, side: &[VaryingId], value: SystemValue) {
        let index = |id: VaryingId| {
            let element = self[id].element().filter(|element| element.interpretation == Interpretation::ClipCull)?;
            (element.system_value == Some(value)).then_some((element.indices[0], id, self[id].numeric()?.components()))
        };
        let mut distances: Vec<_> = side.iter().copied().filter_map(index).collect();
        distances.sort_unstable();
        let (mut first, total) = (0, distances.iter().map(|&(.., length)| length).sum());
        for (_, id, length) in distances {
            self[id].vulkan = VulkanSlot::Distances { first, total };
            first += length;
        }
    }

    fn number(&mut self, mut waiting: Vec<VaryingId>, order: LocationOrder, is_tessellated: bool) {
        let point = waiting.first().and_then(|&id| self[id].element()).map(|element| element.point);
        let shares = order == LocationOrder::Packed && point != Some(SignaturePoint::VertexIn);
        if shares {
            waiting.sort_by_key(|&id| !self[id].is_patch_constant());
        } else if order == LocationOrder::Alphabetical || is_tessellated {
            // Hull and domain shaders may declare their two signatures in either order, and must still agree.
            waiting.sort_by_cached_key(|&id| self[id].element().map(Element::spelling));
        }
        let mut filled = Vec::new();
        for id in waiting {
            let (location, component) = match self[id].element() {
                Some(element) if element.point == SignaturePoint::PixelOut => (element.indices[0], None),
                _ => claim(&mut filled, &self[id], shares),
            };
            self[id].vulkan = VulkanSlot::Location { location, component, index: None };
        }
    }

    fn report_shared_locations(&self, side: &[VaryingId], diagnostics: &mut Diagnostics) {
        let mut owners = BTreeMap::new();
        for varying in side.iter().map(|&id| &self[id]) {
            let VulkanSlot::Location { location, component, index } = varying.vulkan else { continue };
            let own = location..location.saturating_add(locations(varying).0);
            let key = |at| (at, component.unwrap_or(0), index.unwrap_or(0), varying.stream);
            if let Some((at, other)) = own.into_iter().find_map(|at| Some((at, owners.insert(key(at), varying)?))) {
                let message = format!("`{}` and `{}` both take location {at}", varying.name, other.name);
                diagnostics.report(
                    Diagnostic::error(Code::InvalidLocation, varying.span, message)
                        .related(other.span, "first taken here"),
                );
            }
        }
    }
}

/// A variable's location and component. `filled` counts the components in use at each location so far.
fn claim(filled: &mut Vec<u32>, varying: &Varying, shares: bool) -> (u32, Option<u32>) {
    let (count, width) = locations(varying);
    // Vulkan gives a component only to scalars, vectors and one array of them.
    let is_plain =
        |ty: &NumericType| ty.rows.min(ty.columns) == 1 && ty.extents.len() <= usize::from(varying.count.is_none());
    let shares = shares && varying.numeric().is_some_and(is_plain);
    let align = varying.numeric().map_or(1, |ty| ty.scalar.bytes().div_ceil(4));
    let free_from = |run: &[u32]| run.iter().max().map(|used| used.next_multiple_of(align));
    let mut gaps = filled.windows(count.max(1) as usize).enumerate().take_while(|_| shares);
    match gaps.find_map(|(at, run)| Some((at, free_from(run).filter(|component| component + width <= 4)?))) {
        Some((at, component)) => {
            filled[at..][..count as usize].fill(component + width);
            (at as u32, Some(component))
        }
        None => {
            let at = filled.len();
            filled.resize(at + count as usize, width);
            (at as u32, None)
        }
    }
}
