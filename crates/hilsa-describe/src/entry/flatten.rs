//! Takes a parameter or result apart into its leaves, and gives each its semantic.

use hilsa_core::{Code, Diagnostic, Span, VaryingId};
use hilsa_interface::{Direction, NumericType, SignaturePoint, SystemValue, Varying};
use hilsa_sema::{Attributes, Function, Local, Modifiers, Qualifiers, Struct, Type, TypeId};

use super::Entry;
use super::interpolation::INTERPOLATION_MODIFIERS;
use super::semantics::Part;
use crate::resource::extents;
use crate::{Describer, Leaf, Step, vulkan, warnings};

/// The most scalars in one parameter: far beyond what any stage can pass, and little enough to list.
const MAX_SCALARS: u64 = 1 << 14;

/// A parameter, a result or a field.
#[derive(Clone, Copy)]
pub(super) struct Declaration<'a> {
    pub name: &'a str,
    pub ty: TypeId,
    pub attributes: &'a Attributes,
    pub is_parameter: bool,
    pub span: Span,
}

impl<'a> Declaration<'a> {
    pub fn parameter(local: &'a Local) -> Self {
        Self { name: &local.name, ty: local.ty, attributes: &local.attributes, is_parameter: true, span: local.span }
    }

    pub fn result(function: &'a Function) -> Self {
        Self {
            name: &function.name.base,
            ty: function.result,
            attributes: &function.attributes,
            is_parameter: false,
            span: function.span,
        }
    }
}

/// Where in the pipeline a parameter stands.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub point: SignaturePoint,
    pub count: Option<u32>,
    pub stream: u8,
    /// Whether the varyings are those that the hull shader has declared already.
    pub is_shared: bool,
}

impl Site {
    pub fn new(point: SignaturePoint) -> Self {
        Self { point, count: None, stream: 0, is_shared: false }
    }
}

/// A semantic on its way down to the leaves.
#[derive(Clone)]
pub(super) struct Semantic<'a> {
    pub name: &'a str,
    pub is_numbered: bool,
    /// Of the declaration that it stands on.
    pub span: Span,
    /// The next index within each element of the arrays of structs around.
    pub starts: Vec<u32>,
}

/// What a part takes from the declarations around it.
#[derive(Clone, Default)]
struct Scope<'a> {
    name: String,
    path: Vec<Step>,
    extents: Vec<u32>,
    semantic: Option<Semantic<'a>>,
    modifiers: Modifiers,
}

impl Describer<'_> {
    /// A scalar, vector, matrix or enum, or an array of them.
    pub(crate) fn numeric_type(&self, ty: TypeId) -> Option<NumericType> {
        let types = &self.program.types;
        let numeric = types.arithmetic(types.innermost(ty))?;
        let (rows @ ..=4, columns @ ..=4) = numeric.shape.extents() else { return None };
        let (rows, columns) = (rows as u8, columns as u8);
        let majorness = numeric.shape.is_matrix().then(|| ty.majorness().unwrap_or(self.dialect.majorness));
        Some(NumericType { scalar: numeric.scalar.machine(), rows, columns, majorness, extents: extents(types, ty) })
    }
}

impl<'a> Entry<'_, 'a> {
    pub(super) fn flatten(&mut self, declaration: Declaration<'a>, site: Site) -> Vec<Leaf> {
        let (types, mut leaves) = (&self.cx.program.types, Vec::new());
        let Declaration { name, ty, span, .. } = declaration;
        if types.is_intangible(ty) || types.element_count(ty).is_none() {
            self.error(
                Code::InvalidVaryingType,
                span,
                format!("`{name}` cannot pass between stages, being a `{}`", types.display(ty)),
            );
        } else if types.leaf_count(ty) > MAX_SCALARS {
            self.error(Code::SignatureOverflow, span, format!("`{name}` is too large to pass between stages"));
        } else {
            self.visit(declaration, Scope { name: name.into(), ..Scope::default() }, site, &mut leaves);
        }
        leaves
    }

    /// How many semantic indices a value uses up: one for each row in DXIL, one for each variable in SPIR-V.
    fn indices_taken(&self, ty: TypeId) -> u32 {
        let types = &self.cx.program.types;
        match (self.cx.numeric_type(ty), types.as_struct(types.innermost(ty))) {
            _ if types.leaf_count(ty) == 0 => 0,
            (Some(numeric), _) if self.has_signatures() => numeric.signature_size().0,
            (_, Some(record)) => {
                let each: u32 = record.slots.iter().map(|&slot| self.indices_taken(slot)).sum();
                each * types.element_count(ty).unwrap_or(0) as u32
            }
            _ => 1,
        }
    }

    fn visit(&mut self, declaration: Declaration<'a>, mut scope: Scope<'a>, site: Site, leaves: &mut Vec<Leaf>) {
        let Declaration { ty, attributes, is_parameter, span, .. } = declaration;
        let types = &self.cx.program.types;
        if types.leaf_count(ty) == 0 {
            return;
        }
        vulkan::add_requirements(&mut self.vulkan, attributes);
        if attributes.has(INTERPOLATION_MODIFIERS) {
            scope.modifiers -= INTERPOLATION_MODIFIERS;
        }
        scope.modifiers |= attributes.modifiers & (INTERPOLATION_MODIFIERS | Modifiers::PRECISE);
        match (&scope.semantic, attributes.semantic()) {
            (Some(outer), Some((own, span))) => {
                let message = format!("`{own}` gives way to `{}`, the semantic of the whole struct", outer.name);
                self.cx.diagnostics.warn(warnings::OVERRIDDEN_SEMANTIC, span, message);
            }
            (None, Some((own, _))) => scope.semantic = Some(self.start_semantic(own, declaration, &scope.extents)),
            (_, None) => {}
        }
        let is_normalized = ty.qualifiers().intersects(Qualifiers::UNORM | Qualifiers::SNORM);
        match (self.cx.numeric_type(ty), scope.semantic.clone()) {
            _ if types.as_struct(types.innermost(ty)).is_some() => self.visit_structs(ty, scope, site, leaves),
            (Some(mut ty), Some(semantic)) => {
                ty.extents.splice(0..0, scope.extents);
                let part = Part {
                    name: scope.name,
                    ty,
                    semantic,
                    modifiers: scope.modifiers,
                    attributes,
                    is_parameter,
                    is_normalized,
                    span,
                };
                let varying = self.varying(part, site);
                self.add_leaves(varying, scope.path, site, leaves);
            }
            (Some(_), None) => {
                let error =
                    Diagnostic::error(Code::MissingSemantic, span, format!("`{}` needs a semantic", scope.name));
                self.cx
                    .diagnostics
                    .report(error.help("write one after a colon, such as `: TEXCOORD0` or `: SV_Target`"));
            }
            (None, _) => {
                self.error(Code::InvalidVaryingType, span, format!("`{}` cannot pass between stages", scope.name))
            }
        }
    }

    fn start_semantic(
        &self,
        written: &'a str,
        Declaration { ty, span, .. }: Declaration,
        outer_extents: &[u32],
    ) -> Semantic<'a> {
        let name = written.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let digits = &written[name.len()..];
        let first = if digits.is_empty() { 0 } else { digits.parse().unwrap_or(u32::MAX) };
        let (repeats, step) = (outer_extents.iter().product(), self.indices_taken(ty));
        let starts = (0..repeats).map(|index: u32| first.saturating_add(index * step)).collect();
        Semantic { name, is_numbered: !digits.is_empty(), span, starts }
    }

    /// Visits the fields of a struct, or of all the structs in an array at once.
    fn visit_structs(&mut self, ty: TypeId, mut scope: Scope<'a>, site: Site, leaves: &mut Vec<Leaf>) {
        let types = &self.cx.program.types;
        match types.get(ty) {
            Type::Array(element, Some(length)) => {
                scope.path.push(Step::Each(length));
                scope.extents.push(length);
                if let Some(Semantic { starts, .. }) = &mut scope.semantic {
                    let step = self.indices_taken(element);
                    let within = |&start: &u32| (0..length).map(move |index| start.saturating_add(index * step));
                    *starts = starts.iter().flat_map(within).collect();
                }
                self.visit_structs(element, scope, site, leaves);
            }
            Type::Struct(id) => self.visit_slots(&types.structs[id], scope, site, leaves),
            _ => {}
        }
    }

    fn visit_slots(&mut self, record: &'a Struct, mut scope: Scope<'a>, site: Site, leaves: &mut Vec<Leaf>) {
        for (slot, &unit) in (0..).zip(&record.slots) {
            let mut inner = scope.clone();
            inner.path.push(Step::Part(slot));
            match record.fields_in(slot).first() {
                Some(field) => {
                    inner.name = format!("{}.{}", scope.name, field.name);
                    let ty = if field.bits.is_some() { unit } else { field.ty };
                    let declaration = Declaration {
                        name: &field.name,
                        ty,
                        attributes: &field.attributes,
                        is_parameter: false,
                        span: field.span,
                    };
                    self.visit(declaration, inner, site, leaves);
                }
                None => self.visit_structs(unit, inner, site, leaves),
            }
            if let Some(Semantic { starts, .. }) = &mut scope.semantic {
                let taken = self.indices_taken(unit);
                starts.iter_mut().for_each(|start| *start = start.saturating_add(taken));
            }
        }
    }

    fn add_leaves(&mut self, varying: Varying, path: Vec<Step>, site: Site, leaves: &mut Vec<Leaf>) {
        let is_target = varying.system_value() == Some(SystemValue::Target);
        if self.has_signatures() && is_target && varying.numeric().is_some_and(|ty| !ty.extents.is_empty()) {
            for (target, indices) in varying.elements() {
                leaves.push(Leaf { varying: self.add(target), path: fix_indices(&path, indices) });
            }
        } else if let Some(varying) = if site.is_shared { self.shared(varying) } else { Some(self.add(varying)) } {
            leaves.push(Leaf { varying, path });
        }
    }

    /// The hull shader's own varying for a leaf of a patch that its patch-constant function takes.
    fn shared(&mut self, wanted: Varying) -> Option<VaryingId> {
        let key = |it: &Varying| it.element().map(|it| (it.point, it.semantic.to_ascii_lowercase(), it.indices[0]));
        let found = self.all().find(|(_, it)| key(it) == key(&wanted)).map(|(id, it)| (id, it.ty == wanted.ty));
        match found {
            Some((id, true)) => return Some(id),
            None if !self.has_signatures() && wanted.direction == Direction::Input => return Some(self.add(wanted)),
            _ => self.error(
                Code::StageParameter,
                wanted.span,
                format!("the hull shader's patch has nothing that matches `{}`", wanted.name),
            ),
        }
        None
    }
}

/// The path to one element of an array varying.
fn fix_indices(path: &[Step], indices: Vec<u32>) -> Vec<Step> {
    let mut indices = indices.into_iter().map(Step::Part);
    let fix = |&step: &Step| if matches!(step, Step::Each(_)) { indices.next() } else { Some(step) };
    let mut fixed: Vec<_> = path.iter().filter_map(fix).collect();
    fixed.extend(indices);
    fixed
}
