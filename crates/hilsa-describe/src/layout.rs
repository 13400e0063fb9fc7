//! Lays out the program's types.

use hilsa_core::{Diagnostics, Dialect, LanguageVersion, Legacy, Majorness, Scalar, Span, Target};
use hilsa_interface::{BitField, Cursor, LayoutId, LayoutRule, LayoutRules, Layouts, Member, MemberKind, View};
use hilsa_sema::{Attribute, Attributes, Field, Numeric, Qualifiers, Shape, Struct, Type, TypeId, Types, attributes};
use rustc_hash::FxHashMap;

use crate::quirk::Quirk;

/// Remembers each answer, since a struct may be used many times over at each level of nesting.
#[derive(Debug)]
pub(crate) struct Layouter {
    dialect: Dialect,
    pub rules: LayoutRules,
    /// Whether DXC gives every matrix the default majorness here.
    has_fixed_order: bool,
    known: FxHashMap<(TypeId, LayoutRule), Option<LayoutId>>,
    runtime_arrays: FxHashMap<LayoutId, LayoutId>,
    /// What the shader's author should be warned of.
    pub quirks: Vec<(Quirk, Span)>,
}

impl Layouter {
    pub fn new(dialect: Dialect, rules: LayoutRules) -> Self {
        let (known, runtime_arrays) = Default::default();
        Self { dialect, rules, has_fixed_order: false, known, runtime_arrays, quirks: Vec::new() }
    }

    pub fn for_bytes(dialect: Dialect, rules: LayoutRules) -> Self {
        Self { has_fixed_order: dialect.has(Legacy::FixedByteBufferOrder), ..Self::new(dialect, rules) }
    }

    pub fn report_quirks(&mut self, diagnostics: &mut Diagnostics) {
        self.quirks.sort_by_key(|&(_, span)| span);
        self.quirks.dedup();
        self.quirks.drain(..).for_each(|(quirk, span)| diagnostics.report(quirk.diagnostic(span)));
    }

    fn declared_order(&self, ty: TypeId) -> Option<Majorness> {
        ty.majorness().filter(|_| !(self.has_fixed_order && ty.qualifiers().contains(Qualifiers::IMPLIED_ORDER)))
    }

    pub(crate) fn uses_direct3d_layouts(&self) -> bool {
        !self.dialect.target.info().has_vulkan_extensions
    }

    fn overrides_default_order(&self, ty: TypeId) -> bool {
        ty.numeric().is_some_and(|it| it.shape.extents().0.min(it.shape.extents().1) > 1)
            && self.declared_order(ty).is_some_and(|it| it != self.dialect.majorness)
    }

    /// Notes matrices whose declared order DXC ignores.
    pub fn note_order(&mut self, types: &Types, ty: TypeId, span: Span) {
        if self.has_fixed_order && self.overrides_default_order(types.innermost(ty)) {
            self.quirks.push((Quirk::ByteBufferMajorness, span));
        }
    }

    /// `None` if the type takes no room: a resource, an empty struct, an array without elements.
    pub fn layout(&mut self, types: &Types, layouts: &mut Layouts, ty: TypeId, rule: LayoutRule) -> Option<LayoutId> {
        let ty = ty.without(!(Qualifiers::ROW_MAJOR | Qualifiers::COLUMN_MAJOR | Qualifiers::IMPLIED_ORDER));
        if let Some(&known) = self.known.get(&(ty, rule)) {
            return known;
        }
        let name = || type_name(types, ty);
        let layout = match types.get(ty) {
            Type::Numeric(Numeric { scalar, shape }) => Some(match shape {
                Shape::Scalar => layouts.scalar(name(), scalar.machine()),
                Shape::Vector(lanes) => layouts.vector(rule, name(), scalar.machine(), lanes),
                Shape::Matrix { rows, columns } => {
                    let majorness = self.declared_order(ty).unwrap_or(self.dialect.majorness);
                    let matrix = layouts.matrix(rule, name(), scalar.machine(), (rows, columns), majorness);
                    if self.uses_direct3d_layouts() && rule == LayoutRule::Rows {
                        layouts.widen_last_vector(matrix);
                    }
                    matrix
                }
            }),
            Type::Enum(id) => Some(layouts.scalar(name(), types.enums[id].underlying.machine())),
            Type::BufferPointer { .. } => Some(layouts.scalar(name(), Scalar::U64)),
            Type::Spirv(id) => types.spirv[id].layout.map(|(size, align)| layouts.opaque(name(), size, align)),
            Type::Array(element, length @ Some(1..)) => {
                self.layout(types, layouts, element, rule).map(|element| layouts.array(rule, element, length))
            }
            Type::Struct(id) if types.user_resource(ty).is_none() => {
                let (slots, end) = self.members(types, layouts, &types.structs[id], rule);
                slots.iter().any(Option::is_some).then(|| layouts.structure(rule, name(), slots, end))
            }
            _ => None,
        };
        self.known.insert((ty, rule), layout);
        layout
    }

    /// The layout of what a whole buffer or each of its elements holds, even if that is nothing.
    pub fn contents(&mut self, types: &Types, layouts: &mut Layouts, ty: TypeId, rule: LayoutRule) -> LayoutId {
        self.layout(types, layouts, ty, rule).unwrap_or_else(|| {
            let slots = types.as_struct(ty).map_or(0, |record| record.slots.len());
            layouts.structure(rule, type_name(types, ty), vec![None; slots], 0)
        })
    }

    /// The layout of a structured buffer of `ty`.
    pub fn elements(&mut self, types: &Types, layouts: &mut Layouts, ty: TypeId) -> LayoutId {
        let rule = self.rules.storage;
        let element = self.contents(types, layouts, ty, rule);
        *self.runtime_arrays.entry(element).or_insert_with(|| layouts.array(rule, element, None))
    }

    /// Notes what is surprising about a structured buffer of `ty`.
    pub fn note_element(&mut self, ty: TypeId, span: Span) {
        if self.uses_direct3d_layouts() && self.overrides_default_order(ty) {
            self.quirks.push((Quirk::ElementMajorness, span));
        }
    }

    fn members(
        &mut self,
        types: &Types,
        layouts: &mut Layouts,
        record: &Struct,
        rule: LayoutRule,
    ) -> (Vec<Option<Member>>, u32) {
        let mut cursor = Cursor::new(rule);
        let mut slots = Vec::with_capacity(record.slots.len());
        for (slot, &unit) in (0..).zip(&record.slots) {
            let fields = record.fields_in(slot);
            let span = fields.first().map_or(record.span, |field| field.span);
            let ty = fields.first().filter(|field| field.bits.is_none()).map_or(unit, |field| field.ty);
            let Some(layout) = self.layout(types, layouts, ty, rule) else {
                self.pass_over(types, ty, span, rule, &mut cursor);
                slots.push(None);
                continue;
            };
            self.note_order(types, ty, span);
            let offset = match fields.first() {
                Some(field) => self.place(layouts, &mut cursor, layout, &field.attributes),
                None => cursor.place(layouts, layout),
            };
            if !self.uses_direct3d_layouts()
                && let Some(other) = fields.iter().find(|field| field.ty.unqualified() != fields[0].ty.unqualified())
            {
                self.quirks.push((Quirk::MixedBitFields, other.span));
            }
            let (name, kind) = match fields.first() {
                None if slot == 0 && record.base.is_some() => (layouts[layout].name.clone(), MemberKind::Base),
                Some(field) if field.bits.is_none() => (field.name.clone(), MemberKind::Field),
                first => (first.map_or("".into(), |field| field.name.clone()), bit_fields(types, fields)),
            };
            slots.push(Some(Member { name, layout, offset, kind, span }));
        }
        (slots, cursor.end())
    }

    /// The offset of the next member, which is the one that its `vk::offset` names if it has one.
    pub fn place(&mut self, layouts: &Layouts, cursor: &mut Cursor, member: LayoutId, attributes: &Attributes) -> u32 {
        let Some((offset, _)) = attributes!(attributes, Attribute::VkOffset(at) => *at).last() else {
            return cursor.place(layouts, member);
        };
        cursor.move_to(offset);
        if cursor.place(layouts, member) != offset {
            cursor.move_to(offset.saturating_add(layouts[member].size));
        }
        offset
    }

    /// Steps over a field that takes no room.
    fn pass_over(&mut self, types: &Types, ty: TypeId, span: Span, rule: LayoutRule, cursor: &mut Cursor) {
        let mut at_row = *cursor;
        at_row.start_row();
        if !rule.has_rows() || at_row.end() == cursor.end() {
            return;
        }
        let element = types.innermost(ty);
        let is_struct = types.as_struct(element).is_some();
        if types.is_intangible(ty) {
            if self.uses_direct3d_layouts() && (is_struct || element != ty) {
                self.quirks.push((Quirk::ResourcesStartNoRow, span));
            }
        } else if is_struct && self.dialect.version < LanguageVersion::V202x {
            *cursor = at_row;
            self.quirks.push((Quirk::EmptyStructStartsRow, span));
        }
    }
}

/// Warns if DXC's `Load` method gives something else for what is laid out as `loaded`.
pub fn check_load(target: Target, loaded: View, span: Span, diagnostics: &mut Diagnostics) {
    if let View::Matrix(matrix) = loaded
        && !target.info().has_vulkan_extensions
        && matrix.majorness == Majorness::Column
        && matrix.rows.min(matrix.columns) > 1
    {
        diagnostics.report(Quirk::BareMatrixLoad.diagnostic(span));
    }
}

fn type_name(types: &Types, ty: TypeId) -> String {
    match types.as_struct(ty) {
        Some(record) if record.name.base.is_empty() => String::new(),
        _ => types.display(ty.unqualified()).to_string(),
    }
}

fn bit_fields(types: &Types, fields: &[Field]) -> MemberKind {
    let describe = |field: &Field| {
        let (bits, scalar) = (field.bits?, types.arithmetic(field.ty)?.scalar.machine());
        Some(BitField { name: field.name.clone(), scalar, first_bit: bits.offset, width: bits.width })
    };
    MemberKind::BitFields(fields.iter().filter_map(describe).collect())
}
