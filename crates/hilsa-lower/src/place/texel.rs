//! Texels of writable textures and typed buffers, which are only ever read and written whole.

use hilsa_core::Scalar;
use hilsa_core::op::{TextureOp, TextureOperands};
use hilsa_ir::{self as ir, Op, Space, TextureArgs, Value, Values};
use hilsa_sema::{Swizzle, TypeId};

use super::{Location, Place};
use crate::context::Lowerer;

#[derive(Clone, Copy)]
pub struct Texel {
    handle: Value,
    coordinate: Value,
    sample: Option<Value>,
    /// The resource's element: a scalar or vector.
    element: ir::TypeId,
    pub(super) lanes: Lanes,
}

/// The components of a texel that a place names.
#[derive(Clone, Copy)]
pub(super) enum Lanes {
    Fixed(Swizzle),
    At(Value),
}

impl Texel {
    fn args(self) -> TextureArgs {
        TextureArgs::new(self.handle)
            .with(TextureOperands::COORDINATE, self.coordinate)
            .with(TextureOperands::SAMPLE, self.sample)
    }

    fn stored_scalar(self) -> Scalar {
        if self.element.component() == Scalar::Bool { Scalar::U32 } else { self.element.component() }
    }
}

impl Lowerer<'_, '_> {
    /// The texel of a writable resource whose elements have the scalar or vector type `ty`.
    pub fn texel(&mut self, handle: Value, coordinate: Value, sample: Option<Value>, ty: TypeId) -> Place {
        let element = self.ty(ty);
        let lanes = Lanes::Fixed(Swizzle::new(&[0, 1, 2, 3][..element.lanes().into()]));
        Place::new(Location::Texel(Texel { handle, coordinate, sample, element, lanes }), ty)
    }

    fn read_texel(&mut self, texel: Texel) -> Value {
        let all = self.b.texture(TextureOp::Read, ir::TypeId::vector(texel.stored_scalar(), 4), &texel.args());
        let used = self.b.truncate(all, texel.element.lanes());
        self.b.convert(used, texel.element.component())
    }

    pub(super) fn load_texel(&mut self, texel: Texel) -> Value {
        let whole = self.read_texel(texel);
        match texel.lanes {
            Lanes::Fixed(lanes) => self.b.swizzle(whole, lanes.positions()),
            Lanes::At(index) => self.b.extract_dynamic(whole, index),
        }
    }

    pub(super) fn store_texel(&mut self, texel: Texel, value: Value) {
        let whole = match texel.lanes {
            Lanes::Fixed(lanes) => self.merge_lanes(|this| this.read_texel(texel), texel.element.lanes(), lanes, value),
            Lanes::At(index) => {
                let old = self.read_texel(texel);
                self.b.insert_dynamic(old, index, value)
            }
        };
        let stored = self.b.convert(whole, texel.stored_scalar());
        self.b.texture(TextureOp::Write, ir::TypeId::VOID, &texel.args().with(TextureOperands::VALUE, stored));
    }

    pub(super) fn texel_pointer(&mut self, texel: Texel) -> Option<Value> {
        let operands: Values = [texel.handle, texel.coordinate].into_iter().chain(texel.sample).collect();
        let ty = self.b.pool.pointer(Space::Device, texel.element);
        texel.element.is_scalar().then(|| self.b.emit(Op::TexelPointer, ty, &operands))
    }
}
