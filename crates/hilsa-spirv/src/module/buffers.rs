//! The decorated types of data in buffers, copied from the interface's layouts.

use hilsa_core::{Majorness, Scalar};
use hilsa_interface::{LayoutId, MatrixLayout, Member, MemberKind, View, declared_name};
use hilsa_ir::TypeId;
use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, Op as Opcode, StorageClass, Word};

use super::storage::storable;
use super::{Composite, Form, ModuleEmitter};

/// A type with its layout.
#[derive(Clone, Copy)]
pub(crate) struct Laid {
    pub ty: Word,
    pub form: Form,
    /// The SPIR-V matrix that this is, or is an array of. The member that holds it must say how it lies.
    matrix: Option<MatrixLayout>,
    is_relaxed: bool,
    has_16_bits: bool,
    /// The size of its widest scalar.
    widest: u32,
}

impl Laid {
    fn new(ty: Word, form: Form, scalar: Scalar) -> Self {
        Self {
            ty,
            form,
            matrix: None,
            is_relaxed: scalar.is_min_precision(),
            has_16_bits: scalar.bits() == 16,
            widest: scalar.bytes(),
        }
    }
}

/// What the outermost struct of a buffer is decorated with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BlockKind {
    pub class: StorageClass,
    /// Whether it is a storage buffer in the `Uniform` class, as before SPIR-V 1.3.
    pub is_buffer_block: bool,
    pub is_non_writable: bool,
}

/// What a buffer holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum BlockContent {
    Data(LayoutId),
    /// An array of these without a length: a byte-address buffer.
    Words(Scalar),
    Counter,
}

#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub laid: Laid,
    /// Whether the content is the only member of the struct, rather than the struct itself.
    pub is_wrapped: bool,
}

#[derive(Default)]
pub(super) struct LayoutCache {
    /// By layout, and by how much padding may follow its last value.
    structs: FxHashMap<(LayoutId, u32), Laid>,
    blocks: FxHashMap<(BlockContent, BlockKind, String), Block>,
    /// Whether the block being declared is a buffer, for which Vulkan has rules, and not a stage's payload.
    is_in_buffer: bool,
}

/// Room after a value that is enough for the padding of any matrix.
const MAX_MATRIX_PADDING: u32 = 32;

impl ModuleEmitter<'_> {
    /// The type of a buffer variable or of one element of an array of them.
    pub(super) fn block(&mut self, content: BlockContent, kind: BlockKind, name: &str) -> Block {
        let key = (content, kind, format!("type.{name}"));
        if let Some(&known) = self.layouts.blocks.get(&key) {
            return known;
        }
        self.layouts.is_in_buffer = !matches!(kind.class, StorageClass::Input | StorageClass::Output);
        let (block, members) = self.declare_block(content);
        let ty = block.laid.ty;
        self.out.name(ty, &key.2);
        self.out.decorate(ty, if kind.is_buffer_block { Decoration::BufferBlock } else { Decoration::Block }, &[]);
        if kind.is_non_writable {
            (0..members).for_each(|member| self.out.decorate_member(ty, member, Decoration::NonWritable, &[]));
        }
        if block.laid.has_16_bits {
            self.require(match kind.class {
                StorageClass::Input | StorageClass::Output => Capability::StorageInputOutput16,
                StorageClass::PushConstant => Capability::StoragePushConstant16,
                StorageClass::Uniform if !kind.is_buffer_block => Capability::UniformAndStorageBuffer16BitAccess,
                _ => Capability::StorageBuffer16BitAccess,
            });
        }
        self.layouts.blocks.insert(key, block);
        block
    }

    /// Laid-out data that is not behind a descriptor.
    pub fn plain_block(&mut self, layout: LayoutId, class: StorageClass) -> Block {
        let kind = BlockKind { class, is_buffer_block: false, is_non_writable: false };
        self.block(BlockContent::Data(layout), kind, &self.interface.layouts[layout].name)
    }

    /// Gives the block and the number of its members.
    fn declare_block(&mut self, content: BlockContent) -> (Block, u32) {
        let layouts = &self.interface.layouts;
        let inner = match content {
            BlockContent::Data(layout) if matches!(layouts.view(layout), View::Struct(_)) => {
                let laid = self.declare_laid_struct(layout, MAX_MATRIX_PADDING);
                return (Block { laid, is_wrapped: false }, layouts[layout].members().count() as u32);
            }
            BlockContent::Data(layout) => self.laid(layout, MAX_MATRIX_PADDING),
            BlockContent::Words(scalar) => {
                let word = self.laid_vector(scalar, 1);
                self.laid_array(word, None, scalar.bytes())
            }
            BlockContent::Counter => self.laid_vector(Scalar::U32, 1),
        };
        let ty = self.out.new_type(Opcode::TypeStruct, &[inner.ty]);
        self.place_member(ty, 0, 0, inner);
        self.out.name_member(ty, 0, if content == BlockContent::Counter { "counter" } else { "" });
        (Block { laid: Laid { ty, ..inner }, is_wrapped: true }, 1)
    }

    /// `room` is how many bytes after the last value are free.
    fn laid(&mut self, layout: LayoutId, room: u32) -> Laid {
        let layouts = &self.interface.layouts;
        match layouts.view(layout) {
            View::Scalar(scalar) => self.laid_vector(scalar, 1),
            View::Vector { scalar, lanes, stride } if stride == scalar.bytes() && lanes <= 4 => {
                self.laid_vector(scalar, lanes)
            }
            View::Vector { scalar, lanes, stride } => {
                let lane = self.laid_vector(scalar, 1);
                let form = Form::scattered(storable(scalar), 0);
                Laid { form, ..self.laid_array(lane, Some(lanes.into()), stride) }
            }
            View::Matrix(matrix) => self.laid_matrix(matrix, layouts[layout].size + room),
            View::Array { element, length, stride } => {
                let last_end = length.map_or(0, |length| length.saturating_sub(1) * stride) + layouts[element].size;
                let after_last = (layouts[layout].size + room).saturating_sub(last_end);
                let between = stride.saturating_sub(layouts[element].size);
                let element = self.laid(element, if length.is_some() { between.min(after_last) } else { between });
                self.laid_array(element, length, stride)
            }
            View::Struct(_) => {
                let key = (layout, room.min(MAX_MATRIX_PADDING));
                if let Some(&known) = self.layouts.structs.get(&key) {
                    return known;
                }
                let laid = self.declare_laid_struct(layout, key.1);
                self.out.name(laid.ty, declared_name(&layouts[layout].name));
                self.layouts.structs.insert(key, laid);
                laid
            }
        }
    }

    fn laid_vector(&mut self, scalar: Scalar, lanes: u16) -> Laid {
        let stored = TypeId::vector(storable(scalar), lanes);
        Laid::new(self.ty(stored), Form::stored_as(stored, TypeId::vector(scalar, lanes)), scalar)
    }

    /// A SPIR-V matrix is floating-point, and one that is stored by its own columns owns the padding after the last.
    /// Any other matrix is declared as an array of vectors.
    fn laid_matrix(&mut self, matrix: MatrixLayout, available: u32) -> Laid {
        let MatrixLayout { scalar, rows, columns, majorness, stride } = matrix;
        if scalar.is_float() && (majorness == Majorness::Column || u32::from(rows) * stride <= available) {
            let ty = self.matrix_type(scalar, rows, columns);
            return Laid { matrix: Some(matrix), ..Laid::new(ty, Form::Plain, scalar) };
        }
        let (count, lanes) = matrix.vectors();
        let vector = self.laid_vector(scalar, lanes);
        let array = self.laid_array(vector, Some(count.into()), stride);
        if majorness == Majorness::Row {
            return array;
        }
        let columns = self.composites.push(Composite::Columns { ty: array.ty, scalar: storable(scalar) });
        Laid { form: Form::Composite(columns), ..array }
    }

    fn laid_array(&mut self, element: Laid, length: Option<u32>, stride: u32) -> Laid {
        // An array of empty structs has no stride of its own, and SPIR-V forbids a stride of zero.
        let stride = if stride == 0 { 16 } else { stride };
        let ty = match length.map(|length| self.u32(length.max(1))) {
            Some(length) => self.out.strided_type(Opcode::TypeArray, &[element.ty, length], stride),
            None => self.out.strided_type(Opcode::TypeRuntimeArray, &[element.ty], stride),
        };
        Laid {
            ty,
            form: Form::Composite(self.composites.push(Composite::Array { ty, element: element.form })),
            ..element
        }
    }

    fn declare_laid_struct(&mut self, layout: LayoutId, room: u32) -> Laid {
        let layouts = &self.interface.layouts;
        let members: Vec<(u32, &Member)> = layouts[layout].members().collect();
        let mut starts: Vec<u32> = members.iter().map(|(_, member)| member.offset).collect();
        starts.sort_unstable();
        starts.push(layouts[layout].size + room);
        let lay = |&(_, member): &(u32, &Member)| {
            let next = starts[starts.partition_point(|&start| start <= member.offset).min(members.len())];
            self.laid(member.layout, next.saturating_sub(member.offset + layouts[member.layout].size))
        };
        let parts: Vec<Laid> = members.iter().map(lay).collect();

        let ty = self.out.new_type(Opcode::TypeStruct, &parts.iter().map(|part| part.ty).collect::<Vec<_>>());
        let mut fields = vec![None; members.last().map_or(0, |&(slot, _)| slot as usize + 1)];
        for ((number, &(slot, member)), &part) in (0..).zip(&members).zip(&parts) {
            self.out.name_member(ty, number, if member.kind == MemberKind::Base { "" } else { &member.name });
            self.place_member(ty, number, member.offset, part);
            fields[slot as usize] = Some((number, part.form));
        }
        let form = Form::Composite(self.composites.push(Composite::Struct { ty, fields }));
        if self.layouts.is_in_buffer {
            self.check_offsets(members.iter().zip(&parts).map(|(&(_, member), part)| (member, part.widest)).collect());
        }
        let has_16_bits = parts.iter().any(|part| part.has_16_bits);
        let widest = parts.iter().map(|part| part.widest).max().unwrap_or(1);
        Laid { ty, form, matrix: None, is_relaxed: false, has_16_bits, widest }
    }

    fn place_member(&mut self, ty: Word, number: u32, offset: u32, member: Laid) {
        self.out.decorate_member(ty, number, Decoration::Offset, &[offset]);
        if let Some(matrix) = member.matrix {
            // HLSL's rows are SPIR-V's columns.
            let order = if matrix.majorness == Majorness::Row { Decoration::ColMajor } else { Decoration::RowMajor };
            self.out.decorate_member(ty, number, Decoration::MatrixStride, &[matrix.stride]);
            self.out.decorate_member(ty, number, order, &[]);
        }
        if member.is_relaxed {
            self.out.decorate_member(ty, number, Decoration::RelaxedPrecision, &[]);
        }
    }
}
