//! A borrowed square array, in its own element type and layout.

use ndarray::{ArrayView2, ArrayViewMut2, s};

/// A NumPy bool. Any non-zero byte is true, which Rust's `bool` would make undefined behaviour.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct BoolByte(pub u8);

/// What the kernels ask of a cell, answered without leaving its type so that loops vectorise.
pub trait Number: Copy + Default + Send + Sync {
    fn value(self) -> f64;
    /// NaN is not zero; −0.0 is.
    fn is_nonzero(self) -> bool;
    fn is_one(self) -> bool;
    fn is_finite(self) -> bool {
        true
    }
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
    ($($type:ty),* => $is_finite:expr) => {$(
        impl Number for $type {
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
            #[inline(always)]
            fn is_finite(self) -> bool {
                $is_finite(self)
            }
        }
    )*};
}
numbers!(i8, i16, i32, i64, u8, u16, u32, u64 => |_| true);
numbers!(f32 => f32::is_finite);
numbers!(f64 => f64::is_finite);

/// `ArrayView2`, with the element type spelled out: left to its default, `'a` would be invariant.
type View<'a, T> = ndarray::ArrayBase<ndarray::ViewRepr<&'a T>, ndarray::Ix2, T>;

/// Invariant: the view is square.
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
pub(super) use with_view;

impl Dense<'_> {
    #[inline]
    pub fn size(&self) -> usize {
        with_view!(self, |view| view.nrows())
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

    /// Copies the block whose first cell is at `corner` and whose shape is `target`'s.
    pub fn copy_block(&self, corner: (usize, usize), mut target: ArrayViewMut2<f64>) {
        let (rows, columns) =
            (corner.0..corner.0 + target.nrows(), corner.1..corner.1 + target.ncols());
        with_view!(self, |view| {
            target.zip_mut_with(&view.slice(s![rows, columns]), |target, cell| {
                *target = cell.value()
            });
        });
    }

    /// Fills `target` with whole rows, from `first` on.
    pub fn copy_rows(&self, first: usize, target: &mut [f64]) {
        let size = self.size();
        let shape = (target.len().checked_div(size).unwrap_or(0), size);
        let mut target = ArrayViewMut2::from_shape(shape, target).expect("whole rows");
        // Across the grain, narrow blocks keep the source's cache lines in use.
        let width = if self.is_column_major() { 64 } else { size.max(1) };
        for (index, block) in target.axis_chunks_iter_mut(ndarray::Axis(1), width).enumerate() {
            self.copy_block((first, index * width), block);
        }
    }
}
