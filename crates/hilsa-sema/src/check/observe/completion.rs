//! What could stand in the place of an editor's cursor.

use hilsa_core::Span;
use hilsa_syntax::sym;

use super::Origin;
use crate::builtins::tables::{Owners, TABLES};
use crate::check::names::{Names, Wanted};
use crate::check::{Checker, attribute};
use crate::observer::{Completion, Occurrence, Referent, Role};
use crate::{TypeId, builtins};

const SCALARS: &str = "bool int uint half float double min16float min16int min16uint \
    int16_t uint16_t float16_t int64_t uint64_t";
const SHAPES: [&str; 12] = ["", "2", "3", "4", "2x2", "2x3", "3x2", "3x3", "2x4", "3x4", "4x3", "4x4"];
const VIEWS: &str = "Buffer StructuredBuffer ByteAddressBuffer Texture1D Texture1DArray Texture2D Texture2DArray \
    Texture2DMS Texture2DMSArray Texture3D TextureCube TextureCubeArray";
const OTHERS: &str = "void vector matrix SamplerState SamplerComparisonState ConstantBuffer TextureBuffer \
    AppendStructuredBuffer ConsumeStructuredBuffer FeedbackTexture2D FeedbackTexture2DArray InputPatch OutputPatch \
    PointStream LineStream TriangleStream RaytracingAccelerationStructure RayDesc RayQuery \
    BuiltInTriangleIntersectionAttributes ResourceDescriptorHeap SamplerDescriptorHeap \
    DispatchNodeInputRecord GroupNodeInputRecords ThreadNodeInputRecord EmptyNodeInput NodeOutput NodeOutputArray \
    EmptyNodeOutput GroupNodeOutputRecords ThreadNodeOutputRecords \
    vk dx HitObject SubpassInput SubpassInputMS BufferPointer SpirvType SpirvOpaqueType";

/// The built-in names that are worth offering. They are recognised by their text, and so are in no table of names. A
/// lookup then tells which exist for the shader.
fn built_in_names() -> Vec<String> {
    let numeric = SCALARS.split(' ').flat_map(|scalar| SHAPES.map(|shape| format!("{scalar}{shape}")));
    let views =
        VIEWS.split(' ').flat_map(|view| ["", "RW", "RasterizerOrdered"].map(|access| format!("{access}{view}")));
    let rows = TABLES.iter().flat_map(|table| table.rows).filter(|row| row.owners.intersects(Owners::NAMESPACES));
    let plain = rows.map(|row| row.name).chain(OTHERS.split(' ')).chain(Names::built_in_constants());
    numeric.chain(views).chain(plain.map(String::from)).collect()
}

impl Checker<'_> {
    /// Offers every name that a lookup from `origin` finds, and the methods of a built-in `object`.
    #[cold]
    pub(super) fn complete_at(&mut self, origin: Option<Origin>, object: Option<TypeId>, span: Span) {
        if self.has_completed() {
            return;
        }
        let builtin = match object {
            Some(_) => builtins::names(&self.program.types, object).into_iter().map(String::from).collect(),
            None => built_in_names(),
        };
        let mut symbols: Vec<_> = builtin.iter().map(|name| self.ast.symbols.intern(name)).collect();
        symbols.extend(self.names.symbols_in(&origin.map(|origin| self.searched_scopes(origin)).unwrap_or_default()));
        symbols.sort_unstable();
        symbols.dedup();
        symbols.retain(|&name| name != sym::EMPTY && name != sym::CURSOR);
        let offer = |name| {
            let found = match origin {
                Some(Origin::Within(scope)) => self.names.find(&self.ast.symbols, scope, name, Wanted::Anything),
                Some(Origin::MemberOf(scope)) => self.find_in(scope, name, Wanted::Anything),
                None => None,
            };
            let (referent, declared_at) = match origin {
                Some(origin) => self.describe(name, origin, found?),
                None => (Referent::Intrinsic { object, chosen: None }, Span::NONE),
            };
            Some(Occurrence { name, span, role: Role::Candidate, referent, declared_at })
        };
        let names = symbols.into_iter().filter_map(offer).collect();
        let is_qualified = object.is_none() && matches!(origin, Some(Origin::MemberOf(_)));
        let attributes = Self::hint_names().map(|name| (None, name)).chain(attribute::names()).collect();
        if let Some(observations) = &mut self.observations {
            observations.completion =
                Some(Completion { object, is_qualified, was_looked_up: span != Span::NONE, attributes, names });
        }
    }
}
