//! Matches a call against the rows of its name.
//!
//! As in DXC, overloads are not ranked: the first row that the arguments fit is taken. The arguments settle the row's
//! unknowns (one element type, one shape, three extents), and the patterns are then filled in from those.

use hilsa_core::{Access, Code, Diagnostic, Dialect, NodeKind, Number, ResourceKind, TextureShape};
use smallvec::SmallVec;

use super::index::{self, RowId};
use super::owners::Owners;
use super::pattern::{Element, Extent, Form, Object, Pattern, Scalars};
use super::row::{Parameter, Row, SUBSCRIPT};
use super::{Argument, BuiltinCall, Call, Lowering, Signature, fold, reference};
use crate::{BuiltinStruct, Category, Numeric, Passing, Resource, ScalarType, Shape, TemplateArgument};
use crate::{Type, TypeId, Types};

/// Chooses the overload for a call.
pub fn resolve(types: &mut Types, dialect: &Dialect, call: &Call) -> Result<Signature, Box<Diagnostic>> {
    let first = call.callee.0.get();
    let owner = call.object.and_then(|object| Owners::of(types, object)).unwrap_or(first.owners);
    let mut closest = None;
    for id in index::overloads(owner, first.name) {
        let Some(overload) = fit_count(id, owner, call.arguments.len()) else { continue };
        match Solver::new(types, id.get(), call.object).solve(overload, call) {
            Ok(mut signature) => {
                id.get().check.map_or(Ok(()), |check| check(types, dialect, call, &mut signature))?;
                check_16_bit_types(dialect, call, &signature)?;
                return Ok(signature);
            }
            Err(mismatch) => closest = closest.max(Some(mismatch)),
        }
    }
    Err(explain(types, call, owner, closest).into())
}

/// `object[index]` of a resource or of [`Slices`](crate::Type::Slices), with the index as the one parameter.
pub fn subscript(types: &mut Types, object: TypeId) -> Option<Signature> {
    let owner = Owners::of(types, object)?;
    let overload = fit_count(index::overloads(owner, SUBSCRIPT).next()?, owner, 1)?;
    let row = overload.row.get();
    let mut solver = Solver::new(types, row, Some(object));
    let parameters = SmallVec::from_slice(&[(solver.fill(row.parameters[0].pattern), Passing::In)]);
    let (category, mut result) = (solver.category(), solver.result());
    if let Type::Slices { texture, chosen: false } = types.get(object) {
        result = types.intern(Type::Slices { texture, chosen: true });
    }
    Some(Signature { call: overload, parameters, result, category, is_general: true })
}

/// The form of a row that takes `count` arguments.
fn fit_count(id: RowId, owner: Owners, count: usize) -> Option<BuiltinCall> {
    let row = id.get();
    let mut parameters = row.parameters_for(owner);
    let present = parameters.by_ref().take(count).fold(0_u8, |bits, (position, _)| bits | 1 << position);
    let takes_all = row.is_variadic || present.count_ones() as usize == count;
    let needs_more = parameters.next().is_some_and(|(_, next)| !next.is_optional);
    (takes_all && !needs_more).then_some(BuiltinCall { row: id, present, template_qualifiers: None })
}

/// Why a row does not fit. The greatest is the one to report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mismatch {
    TemplateArguments,
    Argument(usize),
    /// The common element type is not among those that this describes.
    Elements(ScalarType, &'static str),
}

/// The unknowns of one row, as far as the arguments have settled them.
struct Solver<'t> {
    types: &'t mut Types,
    row: &'static Row,
    /// The resource that the method or handle builtin works on.
    resource: Option<Resource>,
    /// The node object that the method works on.
    node: Option<(NodeKind, Option<TypeId>)>,
    content: TypeId,
    element: Option<ScalarType>,
    shape: Shape,
    extents: [Option<u16>; 3],
    template: Option<TypeId>,
    same: Option<TypeId>,
}

impl<'t> Solver<'t> {
    fn new(types: &'t mut Types, row: &'static Row, object: Option<TypeId>) -> Self {
        let (resource, content) = match object.map(|object| types.get(object)) {
            Some(Type::Resource(resource)) => (Some(resource), None),
            Some(Type::Slices { texture, .. }) => (types.resource(texture), None),
            Some(Type::Stream(_, content) | Type::BufferPointer { pointee: content, .. }) => (None, Some(content)),
            _ => (None, None),
        };
        let node =
            object.and_then(
                |object| if let Type::Node(kind, record) = types.get(object) { Some((kind, record)) } else { None },
            );
        let content = content
            .or(node.and_then(|(_, record)| record))
            .or(resource.and_then(|resource| resource.element))
            .unwrap_or(TypeId::UINT)
            .unqualified();
        let (shape, extents) = (Shape::Scalar, [None; 3]);
        Self { types, row, resource, node, content, element: None, shape, extents, template: None, same: None }
    }

    fn solve(mut self, mut overload: BuiltinCall, call: &Call) -> Result<Signature, Mismatch> {
        self.take_template_arguments(call.template_arguments)?;
        overload.template_qualifiers = self.template.map(TypeId::qualifiers);
        self.template = self.template.map(TypeId::unqualified);
        let mut parameters = SmallVec::<[_; 6]>::new();
        let mut declared = overload.parameters();
        for (position, argument) in call.arguments.iter().enumerate() {
            let parameter = declared.next();
            let ty = match parameter {
                Some(parameter) => self.bind(parameter, argument),
                None => self.types.arithmetic(argument.ty).map(|it| TypeId::new(it.scalar.concrete(), it.shape)),
            };
            let passing = parameter.map_or(Passing::In, |parameter| parameter.passing);
            parameters.push((ty.ok_or(Mismatch::Argument(position))?, passing));
        }
        let is_general = self.row.check.is_none() && !self.element.is_some_and(ScalarType::is_literal);
        self.element = self.element.map(|common| self.resolve_element(common, overload, call)).transpose()?;
        for (parameter, (ty, _)) in overload.parameters().zip(&mut parameters) {
            if matches!(parameter.pattern, Pattern::Numeric(..)) {
                *ty = self.fill(parameter.pattern);
            }
        }
        Ok(Signature { call: overload, parameters, result: self.result(), category: self.category(), is_general })
    }

    /// A row with a computed result reads the template arguments in its own check.
    fn take_template_arguments(&mut self, arguments: &[TemplateArgument]) -> Result<(), Mismatch> {
        let is_template = || {
            self.row.result == Pattern::Template || self.row.parameters.iter().any(|it| it.pattern == Pattern::Template)
        };
        match *arguments {
            [] => {}
            [TemplateArgument::Type(ty)] if is_template() => self.template = Some(ty),
            _ if self.row.result == Pattern::Computed => {}
            _ => return Err(Mismatch::TemplateArguments),
        }
        Ok(())
    }

    /// Learns from one argument, and gives the type of its parameter. That of a numeric pattern is provisional.
    fn bind(&mut self, parameter: &Parameter, argument: &Argument) -> Option<TypeId> {
        match parameter.pattern {
            Pattern::Numeric(element, form) => {
                let Numeric { scalar, shape } = self.types.promoted(argument.ty)?;
                if element == Element::Common {
                    self.bind_element(scalar);
                }
                self.bind_shape(form, shape).then_some(argument.ty)
            }
            Pattern::Content => Some(self.content),
            Pattern::Template => Some(*self.template.get_or_insert(match argument.ty.numeric() {
                Some(Numeric { scalar: ScalarType::LiteralInt, shape }) => TypeId::new(ScalarType::Uint, shape),
                Some(Numeric { scalar, shape }) => TypeId::new(scalar.concrete(), shape),
                None => argument.ty,
            })),
            Pattern::Same => (*self.same.get_or_insert(argument.ty) == argument.ty).then_some(argument.ty),
            Pattern::Object(object) => self.bind_object(object, argument.ty),
            Pattern::Void | Pattern::Computed => None,
        }
    }

    /// A type that the row refuses is not hidden by combining it with another.
    fn bind_element(&mut self, scalar: ScalarType) {
        let scalars = self.row.scalars;
        let is_refused = |it: ScalarType| !scalars.converts && !it.is_literal() && !scalars.contains(it);
        self.element = Some(match self.element {
            Some(earlier) if is_refused(earlier) => earlier,
            Some(earlier) if !is_refused(scalar) => earlier.common(scalar),
            _ => scalar,
        });
    }

    fn bind_shape(&mut self, form: Form, shape: Shape) -> bool {
        match (form, shape) {
            (_, Shape::Scalar) => true,
            (Form::Vector(extent), Shape::Vector(length)) => self.bind_extent(extent, length),
            (Form::Matrix(down, across), Shape::Matrix { rows, columns }) => {
                self.bind_extent(down, rows) && self.bind_extent(across, columns)
            }
            (Form::Any, _) => common_shape(self.shape, shape).inspect(|&common| self.shape = common).is_some(),
            _ => false,
        }
    }

    fn bind_extent(&mut self, extent: Extent, found: u16) -> bool {
        if let Extent::Least(letter) = extent {
            let least = &mut self.extents[letter as usize];
            *least = Some(least.map_or(found, |so_far| so_far.min(found)));
        }
        self.extent(extent) <= found
    }

    fn bind_object(&mut self, object: Object, ty: TypeId) -> Option<TypeId> {
        let found = self.types.get(ty);
        let resource = self.types.resource(ty);
        let fits = match object {
            Object::Sampler => return self.bind_descriptor(ResourceKind::Sampler, ty),
            Object::ComparisonSampler => return self.bind_descriptor(ResourceKind::ComparisonSampler, ty),
            Object::AccelerationStructure => return self.bind_descriptor(ResourceKind::AccelerationStructure, ty),
            Object::PairedTexture => {
                let kind = ResourceKind::Texture(self.texture_shape());
                resource.is_some_and(|texture| texture.kind == kind && texture.access == Access::Read)
            }
            Object::WritableResource => resource.is_some_and(|resource| resource.access != Access::Read),
            Object::RayDesc => self.types.as_struct(ty).is_some_and(|it| it.builtin == Some(BuiltinStruct::RayDesc)),
            Object::Payload => self.types.as_struct(ty).is_some_and(|payload| !payload.is_intangible),
            Object::RayQuery => matches!(found, Type::RayQuery { .. }),
            Object::Hit => found == Type::HitObject,
            Object::Records => {
                matches!(found, Type::Node(kind, _) if !kind.is_output() && kind != NodeKind::EMPTY_INPUT)
            }
            Object::NodeOutput | Object::ThreadRecords | Object::GroupRecords => false,
            Object::String => found == Type::String,
            Object::BufferPointer => matches!(found, Type::BufferPointer { .. }),
            Object::Handle => {
                (self.resource, self.same) = (resource, Some(ty));
                self.content = resource.and_then(|handle| handle.element).unwrap_or(TypeId::UINT).unqualified();
                matches!(found, Type::Handle(Some(_)))
            }
        };
        fits.then_some(ty)
    }

    /// A resource without an element type may come straight from its heap.
    fn bind_descriptor(&mut self, kind: ResourceKind, ty: TypeId) -> Option<TypeId> {
        match self.types.get(ty) {
            Type::Resource(resource) if resource.kind == kind => Some(ty),
            Type::HeapEntry { samplers } if samplers == (kind != ResourceKind::AccelerationStructure) => {
                Some(self.types.intern(Type::Resource(Resource {
                    kind,
                    access: Access::Read,
                    element: None,
                    detail: 0,
                })))
            }
            _ => None,
        }
    }

    /// Brings the common element type of the arguments into the row's set.
    fn resolve_element(&self, common: ScalarType, overload: BuiltinCall, call: &Call) -> Result<ScalarType, Mismatch> {
        let scalars = self.row.scalars;
        let common = match common {
            ScalarType::PackedInt8 | ScalarType::PackedUint8 => ScalarType::Uint,
            _ if common.is_literal() && self.stays_literal(common, overload, call.arguments) => return Ok(common),
            _ if common.is_literal() => {
                let mut arguments = overload.parameters().zip(call.arguments);
                let first = arguments.find(|(it, _)| matches!(it.pattern, Pattern::Numeric(Element::Common, _)));
                concrete_literal(common, first.and_then(|(_, argument)| argument.constant), scalars)
            }
            _ => common,
        };
        if scalars.contains(common) {
            Ok(common)
        } else if scalars.converts {
            Ok(scalars.default)
        } else {
            Err(Mismatch::Elements(common, scalars.description))
        }
    }

    /// Whether literal arguments give a literal result. They do if the row has every type that the context may
    /// choose, or if the call folds before anything is chosen.
    fn stays_literal(&self, literal: ScalarType, overload: BuiltinCall, arguments: &[Argument]) -> bool {
        let scalars = self.row.scalars;
        if !matches!(self.row.result, Pattern::Numeric(Element::Common, _)) {
            return false;
        }
        if scalars.contains(ScalarType::Double) && scalars.contains(ScalarType::Int64) {
            return true;
        }
        let constants: Option<SmallVec<[[Number; 1]; 3]>> =
            arguments.iter().map(|argument| Some([argument.constant?.convert(literal.machine())])).collect();
        let folds = |constants: SmallVec<[[Number; 1]; 3]>| {
            let components: SmallVec<[&[Number]; 3]> = constants.iter().map(|constant| &constant[..]).collect();
            fold(overload, &components, TypeId::scalar(literal)).is_some()
        };
        literal.is_float() && scalars.default.is_float() && constants.is_some_and(folds)
    }

    fn result(&mut self) -> TypeId {
        let object = match (self.row.result, self.node) {
            (Pattern::Object(Object::Hit), _) => Type::HitObject,
            (Pattern::Object(Object::NodeOutput), Some((kind, record))) => Type::Node(kind - NodeKind::ARRAY, record),
            (Pattern::Object(Object::ThreadRecords), Some((_, record))) => {
                Type::Node(NodeKind::THREAD_OUTPUT_RECORDS, record)
            }
            (Pattern::Object(Object::GroupRecords), Some((_, record))) => {
                Type::Node(NodeKind::GROUP_OUTPUT_RECORDS, record)
            }
            (pattern, _) => return self.fill(pattern),
        };
        self.types.intern(object)
    }

    fn fill(&self, pattern: Pattern) -> TypeId {
        match pattern {
            Pattern::Numeric(element, form) => TypeId::new(self.fill_element(element), self.fill_shape(form)),
            Pattern::Content => self.content,
            Pattern::Template => self.template.unwrap_or(TypeId::UINT),
            Pattern::Same => self.same.unwrap_or(TypeId::VOID),
            Pattern::Void | Pattern::Object(_) | Pattern::Computed => TypeId::VOID,
        }
    }

    fn fill_element(&self, element: Element) -> ScalarType {
        match element {
            Element::Is(scalar) => scalar,
            Element::Common | Element::Follows => self.element.unwrap_or(self.row.scalars.default),
            Element::Texel => self.types.arithmetic(self.content).map_or(ScalarType::Float, |texel| texel.scalar),
        }
    }

    fn fill_shape(&self, form: Form) -> Shape {
        match form {
            Form::Scalar => Shape::Scalar,
            Form::Vector(Extent::Least(letter)) => self.extents[letter as usize].map_or(Shape::Scalar, Shape::Vector),
            Form::Vector(extent) if self.extent(extent) == 1 => Shape::Scalar,
            Form::Vector(extent) => Shape::Vector(self.extent(extent)),
            Form::Matrix(down, across) => Shape::Matrix { rows: self.extent(down), columns: self.extent(across) },
            Form::Any => self.shape,
        }
    }

    fn extent(&self, extent: Extent) -> u16 {
        match extent {
            Extent::Exactly(length) => length,
            Extent::Least(letter) => self.extents[letter as usize].unwrap_or(1),
            Extent::Dimensions => self.texture_shape().dimensions().into(),
            Extent::Coordinates => self.texture_shape().coordinates().into(),
            Extent::CoordinatesAndLevel => u16::from(self.texture_shape().coordinates()) + 1,
        }
    }

    /// A buffer is addressed like a texture of one dimension.
    fn texture_shape(&self) -> TextureShape {
        self.resource.and_then(|resource| resource.kind.shape()).unwrap_or(TextureShape::D1)
    }

    fn category(&self) -> Category {
        match (self.row.lowering, self.resource) {
            (Lowering::Element, Some(Resource { access: Access::Read, .. })) => Category::ReadOnly,
            (Lowering::Record, _) if self.node.is_some_and(|(kind, _)| !kind.contains(NodeKind::WRITABLE)) => {
                Category::ReadOnly
            }
            (Lowering::Element | Lowering::Pointee | Lowering::Record, _) => Category::Writable,
            _ => Category::Value,
        }
    }
}

fn common_shape(left: Shape, right: Shape) -> Option<Shape> {
    match (left, right) {
        (Shape::Scalar, other) | (other, Shape::Scalar) => Some(other),
        (Shape::Vector(left), Shape::Vector(right)) => Some(Shape::Vector(left.min(right))),
        (Shape::Matrix { rows, columns }, Shape::Matrix { .. }) => {
            Some(Shape::Matrix { rows: rows.min(right.extents().0), columns: columns.min(right.extents().1) })
        }
        _ => None,
    }
}

/// The type of a literal that the context has no say in. Like DXC, it takes an integer as unsigned unless negative.
fn concrete_literal(literal: ScalarType, value: Option<Number>, scalars: Scalars) -> ScalarType {
    let own = match value.map(Number::to_i64) {
        _ if literal.is_float() => ScalarType::Float,
        None => ScalarType::Int,
        Some(value) if u32::try_from(value).is_ok() => ScalarType::Uint,
        Some(value) if i32::try_from(value).is_ok() => ScalarType::Int,
        Some(value) if value < 0 => ScalarType::Int64,
        Some(_) => ScalarType::Uint64,
    };
    if scalars.contains(own) { own } else { scalars.default }
}

fn check_16_bit_types(dialect: &Dialect, call: &Call, signature: &Signature) -> Result<(), Box<Diagnostic>> {
    let is_16_bit = |ty: TypeId| ty.numeric().is_some_and(|numeric| numeric.scalar.machine().bits() == 16);
    if !dialect.native_16bit && (is_16_bit(signature.result) || signature.parameters.iter().any(|it| is_16_bit(it.0))) {
        let message = format!("`{}` works on 16-bit types", signature.call.name());
        return Err(Diagnostic::error(Code::ShaderModel, call.span, message)
            .help("compile with `-enable-16bit-types`")
            .into());
    }
    Ok(())
}

fn explain(types: &Types, call: &Call, owner: Owners, mismatch: Option<Mismatch>) -> Diagnostic {
    let name = call.callee.0.get().name;
    let message = match mismatch {
        None if call.arguments.len() == 1 => format!("`{name}` does not take 1 argument"),
        None => format!("`{name}` does not take {} arguments", call.arguments.len()),
        Some(Mismatch::TemplateArguments) => format!("`{name}` does not take these template arguments"),
        Some(Mismatch::Argument(position)) => {
            format!(
                "`{name}` cannot take `{}` as argument {}",
                types.display(call.arguments[position].ty),
                position + 1
            )
        }
        Some(Mismatch::Elements(found, wanted)) => format!("`{name}` takes {wanted} values, not `{}`", found.name()),
    };
    let shape = call.object.and_then(|object| types.resource(object)?.kind.shape());
    let forms: Vec<_> = index::overloads(owner, name).map(|id| reference::form(id.get(), Some(owner), shape)).collect();
    Diagnostic::error(Code::NoMatchingFunction, call.span, message)
        .help(format!("it is declared as `{}`", forms.join("` and as `")))
}
