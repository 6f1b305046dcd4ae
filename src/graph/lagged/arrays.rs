//! Reading the links from an array whose axes are the cause, the effect and the lag.

use super::{Builder, Lagged, LaggedLink, Marks};
use crate::error::{Fault, Result};
use crate::matrix::{Dense, Divisor};
use crate::runtime::{memory, simd};

impl Lagged {
    /// `cells` is one row. `axes` lists those of `shape` from the slowest in it to the fastest.
    pub fn from_weights(
        cells: &Dense,
        shape: [usize; 3],
        axes: [usize; 3],
        first_lag: u32,
        threshold: f64,
        argument: &str,
    ) -> Result<Self> {
        let mut flat = cells.pack_flat(threshold)?;
        let stored = Places::new(axes.map(|axis| shape[axis]));
        if let Some(index) = flat.not_finite {
            let mut place = [0; 3];
            axes.iter().zip(stored.of(index)).for_each(|(&axis, at)| place[axis] = at);
            let link = LaggedLink::new([place[0], place[1], place[2] + first_lag], Marks::ARC);
            let problem = format!("whose weight is {}; it must be finite", cells.get(0, index));
            return Err(link.fault(&problem, argument));
        }
        if axes != [0, 1, 2] {
            // Moving the bits is quicker than sorting the links.
            let steps = axes.map(|axis| [shape[1] * shape[2], shape[2], 1][axis]);
            let mut moved: Vec<u64> = memory::zeros(flat.words.len())?;
            for_each_set(&flat.words, |index| {
                let place = stored.of(index);
                let index: usize = (0..3).map(|axis| place[axis] as usize * steps[axis]).sum();
                moved[index / 64] |= 1 << (index % 64);
                Ok(())
            })?;
            flat.words = moved;
        }
        let (places, mut builder) = (Places::new(shape), Builder::new(flat.count, argument)?);
        for_each_set(
            &flat.words,
            #[inline(always)]
            |index| {
                let [cause, effect, lag] = places.of(index);
                builder.add([cause, effect, lag + first_lag], Marks::BARE)
            },
        )?;
        builder.finish(shape[0])
    }

    /// From tigramite's strings in C order, each as `width` characters.
    pub fn from_symbols(
        signs: &[u32],
        shape: [usize; 3],
        width: usize,
        argument: &str,
    ) -> Result<Self> {
        let row = ndarray::aview1(signs).insert_axis(ndarray::Axis(0));
        let flat = Dense::U32(row).pack_flat(0.0)?;
        let cell = |index: usize| &signs[index * width..][..width];
        let text = |index: usize| -> String {
            let signs = cell(index).iter().filter(|&&sign| sign != 0);
            signs.map(|&sign| char::from_u32(sign).unwrap_or('?')).collect()
        };
        let (places, mut builder) = (Places::new(shape), Builder::new(flat.count / 3, argument)?);
        let (mut next, cells) = (0, Divisor::new(width));
        for_each_set(
            &flat.words,
            #[inline(always)]
            |at| {
                if at < next {
                    return Ok(());
                }
                let index = cells.split(at).0;
                next = (index + 1) * width;
                let place = places.of(index);
                let [cause, effect, lag] = place.map(|part| part as usize);
                let fault = |problem: String| {
                    let link = (cause, text(index).escape_debug().to_string(), effect);
                    Err(Fault::BadLink(link, lag as i64, problem).of(argument))
                };
                let Some(marks) = Marks::parse(cell(index)) else {
                    return fault("which is no result: each end is -, o, x or an arrowhead".into());
                };
                let mirror = (effect * shape[1] + cause) * shape[2];
                if lag == 0
                    && cause != effect
                    && Marks::parse(cell(mirror)) != Some(marks.flipped())
                {
                    return fault(format!("but its mirrored cell is {:?}", text(mirror)));
                }
                if lag > 0 || cause <= effect { builder.add(place, marks) } else { Ok(()) }
            },
        )?;
        builder.finish(shape[0])
    }
}

/// From the index of a cell in C order to its place along each axis.
struct Places([Divisor; 2]);

impl Places {
    fn new([_, middle, last]: [usize; 3]) -> Self {
        Self([middle, last].map(Divisor::new))
    }

    #[inline(always)]
    fn of(&self, index: usize) -> [u32; 3] {
        let (line, last) = self.0[1].split(index);
        let (first, middle) = self.0[0].split(line);
        [first as u32, middle as u32, last as u32]
    }
}

#[inline(always)]
fn for_each_set(words: &[u64], mut visit: impl FnMut(usize) -> Result<()>) -> Result<()> {
    simd::dispatch(
        #[inline(always)]
        |unit| {
            for (block, first) in words.chunks(64).zip((0..).step_by(64)) {
                let occupied = match block.first_chunk() {
                    Some(words) => unit.mask(words, |word| word != 0),
                    None => u64::MAX >> (64 - block.len()),
                };
                for at in simd::set_bits(occupied) {
                    for bit in simd::set_bits(block[at]) {
                        visit(64 * (first + at) + bit)?;
                    }
                }
            }
            Ok(())
        },
    )
}
