//! Views from text, and counts by the plainest method there is.

use dashu_int::IBig;
use shadewright_fractal::{Counts, Decimal, Orientation, Plan, View};
use shadewright_frame::{Cancel, Size};

pub fn number(text: &str) -> Decimal {
    text.parse().unwrap()
}

pub fn view(re: &str, im: &str, width: &str) -> View {
    View::new(
        number(re),
        number(im),
        number(width),
        Orientation::default(),
    )
    .unwrap()
}

pub fn count(view: &View, size: Size, iterations: u32) -> Counts {
    let cancel = Cancel::default();
    let plan = Plan::new(view, size, Some(iterations), &cancel).unwrap();
    plan.count(size, 0..size.height, &cancel).unwrap()
}

pub fn count_at(counts: &Counts, x: u32, y: u32) -> Option<u32> {
    counts.escapes[(y * counts.size.width + x) as usize].count()
}

/// Iterates single points of an unrotated view in fixed-point big numbers.
pub struct Direct {
    bits: usize,
    centre: [IBig; 2],
    width: IBig,
    size: Size,
    limit: u32,
}

impl Direct {
    pub fn new(view: &View, size: Size, limit: u32) -> Self {
        let bits = (view.width().log10().min(0.0) * -3.33) as usize + 120;
        let fixed = |number: &Decimal| {
            let text = number.to_string();
            let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
            let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
            let places = fraction.len() as i32 - exponent.parse::<i32>().unwrap();
            let digits: IBig = [whole, fraction].concat().parse().unwrap();
            (digits << bits) / IBig::from(10).pow(places as usize)
        };
        Self {
            bits,
            centre: [fixed(view.re()), fixed(view.im())],
            width: fixed(view.width()),
            size,
            limit,
        }
    }

    /// The count at a pixel's middle, moved by some millionths of a pixel.
    pub fn count(&self, x: u32, y: u32, nudge: [i64; 2]) -> Option<u32> {
        let (across, down) = (i64::from(self.size.width), i64::from(self.size.height));
        let halves = [2 * i64::from(x) + 1 - across, down - 2 * i64::from(y) - 1];
        let [c_re, c_im] = [0, 1].map(|axis| {
            let millionths = halves[axis] * 500_000 + nudge[axis];
            &self.centre[axis] + &self.width * millionths / (across * 1_000_000)
        });
        let bound = IBig::from(256) << (2 * self.bits);
        let (mut re, mut im) = (c_re.clone(), c_im.clone());
        (1..=self.limit).find(|_| {
            let (re_squared, im_squared) = (IBig::from(re.sqr()), IBig::from(im.sqr()));
            let has_escaped = &re_squared + &im_squared > bound;
            im = ((&re * &im) >> (self.bits - 1)) + &c_im;
            re = ((re_squared - im_squared) >> self.bits) + &c_re;
            has_escaped
        })
    }

    /// Whether the count survives a move of a millionth of a pixel, each way.
    pub fn is_stable(&self, x: u32, y: u32, count: Option<u32>) -> bool {
        let nudges = [[1, 0], [-1, 0], [0, 1], [0, -1]];
        nudges
            .into_iter()
            .all(|nudge| self.count(x, y, nudge) == count)
    }
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, shadewright_fractal::Error>, words: &str) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(words), "no `{words}` in: {message}");
}
