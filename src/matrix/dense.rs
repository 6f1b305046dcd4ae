//! A borrowed square array, in its own element type and layout.

use crate::runtime::simd;
use ndarray::{ArrayView2, Axis, s};

/// A NumPy bool. Any non-zero byte is true, which Rust's `bool` would make undefined behaviour.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct BoolByte(pub u8);

/// What the kernels ask of a cell, answered without leaving its type so that loops vectorise.
pub trait Number: Copy + Default + Send + Sync {
    const IS_FLOAT: bool = false;
    fn value(self) -> f64;
    /// NaN is not zero; −0.0 is.
    fn is_nonzero(self) -> bool;
    fn is_one(self) -> bool;
}

impl Number for BoolByte {
    #[inline(always)]
    fn value(self) -> f64 {
        f64::from(self.0 != 0)
    }
    #[inline(always)]
    fn is_nonzero(self) -> bool {
        self.0 != 0
    }
    #[inline(always)]
    fn is_one(self) -> bool {
        self.0 != 0
    }
}

macro_rules! numbers {
    ($($type:ty),* => $is_float:expr) => {$(
        impl Number for $type {
            const IS_FLOAT: bool = $is_float;
            #[inline(always)]
            fn value(self) -> f64 {
                self as f64
            }
            #[inline(always)]
            fn is_nonzero(self) -> bool {
                self != 0 as $type
            }
            #[inline(always)]
            fn is_one(self) -> bool {
                self == 1 as $type
            }
        }
    )*};
}
numbers!(i8, i16, i32, i64, u8, u16, u32, u64 => false);
numbers!(f32, f64 => true);

/// `ArrayView2`, with the element type spelled out: left to its default, `'a` would be invariant.
type View<'a, T> = ndarray::ArrayBase<ndarray::ViewRepr<&'a T>, ndarray::Ix2, T>;

/// Invariant: the view is square, unless it is made only for `pack_flat`.
#[derive(Clone, Copy)]
pub enum Dense<'a> {
    Bool(View<'a, BoolByte>),
    I8(View<'a, i8>),
    I16(View<'a, i16>),
    I32(View<'a, i32>),
    I64(View<'a, i64>),
    U8(View<'a, u8>),
    U16(View<'a, u16>),
    U32(View<'a, u32>),
    U64(View<'a, u64>),
    F32(View<'a, f32>),
    F64(View<'a, f64>),
}

/// Evaluates `$body` with `$view` bound to the typed view.
macro_rules! with_view {
    ($dense:expr, |$view:ident| $body:expr) => {
        with_view!($dense, $view, $body, Bool I8 I16 I32 I64 U8 U16 U32 U64 F32 F64)
    };
    ($dense:expr, $view:ident, $body:expr, $($variant:ident)*) => {
        match $dense {
            $(Dense::$variant($view) => $body,)*
        }
    };
}
pub(crate) use with_view;

impl Dense<'_> {
    #[inline]
    pub fn size(&self) -> usize {
        with_view!(self, |view| view.nrows())
    }

    #[inline]
    pub fn cells(&self) -> usize {
        with_view!(self, |view| view.len())
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        fn bytes<T>(view: &ArrayView2<T>) -> usize {
            view.len() * size_of::<T>()
        }
        with_view!(self, |view| bytes(view))
    }

    #[inline]
    pub fn get(&self, row: usize, column: usize) -> f64 {
        with_view!(self, |view| view[[row, column]].value())
    }

    /// Of a view that is one row.
    pub fn part(mut self, cells: std::ops::Range<usize>) -> Self {
        with_view!(&mut self, |view| view.slice_axis_inplace(Axis(1), cells.into()));
        self
    }

    /// Whether neighbours in a column are closer in memory than neighbours in a row.
    #[inline]
    pub fn is_column_major(&self) -> bool {
        let strides = with_view!(self, |view| view.strides());
        strides[0].unsigned_abs() < strides[1].unsigned_abs()
    }

    #[inline]
    pub fn transposed(mut self) -> Self {
        with_view!(&mut self, |view| view.swap_axes(0, 1));
        self
    }

    /// Copies the block at `corner` of shape `(height, width)` to rows that start `stride` apart.
    pub fn copy_block(
        &self,
        corner: (usize, usize),
        shape: (usize, usize),
        target: &mut [f64],
        stride: usize,
    ) {
        with_view!(self, |view| copy_block(view, corner, shape, target, stride));
    }

    /// Copies `height` whole rows, from `first` on, to rows that start `stride` apart.
    pub fn copy_rows(&self, first: usize, height: usize, target: &mut [f64], stride: usize) {
        // Across the grain, narrow blocks keep the source's cache lines in use.
        let step = if self.is_column_major() { 64 } else { self.size().max(1) };
        for left in (0..self.size()).step_by(step) {
            self.copy_block(
                (first, left),
                (height, step.min(self.size() - left)),
                &mut target[left..],
                stride,
            );
        }
    }
}

fn copy_block<T: Number>(
    view: &View<T>,
    (top, left): (usize, usize),
    (height, width): (usize, usize),
    target: &mut [f64],
    stride: usize,
) {
    let size = view.nrows();
    if let Some(cells) = view.as_slice() {
        simd::dispatch(
            #[inline(always)]
            |_| {
                if width == size && stride == size {
                    let pairs = target.iter_mut().zip(&cells[top * size..][..height * size]);
                    return pairs.for_each(|(target, cell)| *target = cell.value());
                }
                let rows = (top..top + height).zip(target.chunks_mut(stride));
                for (row, target) in rows {
                    target[..width]
                        .iter_mut()
                        .zip(&cells[row * size + left..])
                        .for_each(|(target, cell)| *target = cell.value());
                }
            },
        );
    } else {
        let block = view.slice(s![top..top + height, left..left + width]);
        for (target, source) in target.chunks_mut(stride).zip(block.rows()) {
            target[..width]
                .iter_mut()
                .enumerate()
                .for_each(|(column, target)| *target = source[column].value());
        }
    }
}
