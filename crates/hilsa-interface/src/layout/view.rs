//! Walking through a laid-out type along the indices of the IR.

use hilsa_core::Scalar;

use super::{LayoutId, Layouts, MatrixLayout, Shape};

/// What a pointer into a buffer points at, divided as the IR divides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    Scalar(Scalar),
    /// Two lanes or more. They lie apart if this is a row of a column-major matrix.
    Vector {
        scalar: Scalar,
        lanes: u16,
        stride: u32,
    },
    /// At least two by two, of any scalar. Its parts are its rows.
    Matrix(MatrixLayout),
    Array {
        element: LayoutId,
        length: Option<u32>,
        stride: u32,
    },
    Struct(LayoutId),
}

impl View {
    fn vector(scalar: Scalar, lanes: u16, stride: u32) -> Self {
        if lanes == 1 { Self::Scalar(scalar) } else { Self::Vector { scalar, lanes, stride } }
    }

    /// The distance between the parts of a vector, matrix or array: what a run-time index is multiplied by.
    pub fn stride(self) -> Option<u32> {
        match self {
            Self::Vector { stride, .. } | Self::Array { stride, .. } => Some(stride),
            Self::Matrix(matrix) => Some(matrix.steps().0),
            Self::Scalar(_) | Self::Struct(_) => None,
        }
    }
}

impl Layouts {
    pub fn view(&self, id: LayoutId) -> View {
        match self[id].shape {
            Shape::Scalar(scalar) => View::Scalar(scalar),
            Shape::Vector(scalar, lanes) => View::vector(scalar, lanes, scalar.bytes()),
            Shape::Matrix(matrix) => match (matrix.rows, matrix.columns) {
                (1, lanes) => View::vector(matrix.scalar, lanes, matrix.steps().1),
                (lanes, 1) => View::vector(matrix.scalar, lanes, matrix.steps().0),
                _ => View::Matrix(matrix),
            },
            Shape::Array { element, length, stride } => View::Array { element, length, stride },
            Shape::Struct(_) => View::Struct(id),
        }
    }

    /// A lane, row, element or field, with its offset from the start of `whole`. `None` if it takes no room.
    pub fn part(&self, whole: View, index: u32) -> Option<(View, u32)> {
        let part = match whole {
            View::Scalar(_) => return None,
            View::Vector { scalar, .. } => View::Scalar(scalar),
            View::Matrix(matrix) => View::vector(matrix.scalar, matrix.columns, matrix.steps().1),
            View::Array { element, .. } => self.view(element),
            View::Struct(id) => {
                let Shape::Struct(slots) = &self[id].shape else { return None };
                let member = slots.get(index as usize)?.as_ref()?;
                return Some((self.view(member.layout), member.offset));
            }
        };
        Some((part, index.wrapping_mul(whole.stride()?)))
    }
}
