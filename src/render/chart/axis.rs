//! Axes: where a number of any size lies along one, and which numbers get ticks.

use std::f64::consts::LOG10_2;

use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::label::{self, FULL_DIGITS};
use crate::BigUint;
use crate::render::text::grouped;

/// A logarithmic axis has no place for zero, so one is made this far before its start.
const ZERO_GAP: f64 = 36.0;
/// The least length of a decade that has lines at 2 to 9 times its start.
const RULED_DECADE: f64 = 60.0;
/// The highest power of ten that a logarithmic axis writes in full.
const FULL_POWER: f64 = 6.0;
/// Allows for rounding in a logarithm, so that 10^100 is not taken for a little more or less.
const SLACK: f64 = 1e-9;

/// A whole number by its decimal logarithm, which no size overflows. Zero is minus infinity.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Magnitude(f64);

impl Magnitude {
    pub fn of(number: &BigUint) -> Magnitude {
        let dropped = number.bits().saturating_sub(64);
        let head = (number >> dropped).to_f64().expect("at most 64 bits");
        Magnitude(head.log10() + dropped as f64 * LOG10_2)
    }

    fn is_zero(self) -> bool {
        self.0 < 0.0
    }
}

/// A line across the chart, at some distance along an axis. A minor one has no label.
pub struct Tick {
    pub at: f64,
    pub label: Option<String>,
}

/// What an axis has to fit in.
pub struct AxisSpace {
    pub length: f64,
    /// How much of the length a tick with this label needs.
    pub needed_by: fn(&str) -> f64,
    /// Whether the axis goes on to the next tick after the greatest value.
    pub ends_on_tick: bool,
}

pub struct Axis {
    length: f64,
    scale: Scale,
    pub ticks: Vec<Tick>,
}

enum Scale {
    Linear { span: Magnitude },
    Log { low: f64, high: f64, gap: f64 },
}

impl Axis {
    /// An axis for values from 0 to `span`, which are labelled as that much more than `origin`.
    pub fn linear(origin: &BigUint, span: &BigUint, room: &AxisSpace) -> Axis {
        let span = span.clone().max(BigUint::one());
        let unit = BigUint::from(10u8).pow((Magnitude::of(&span).0 as u32).saturating_sub(1));
        let axes = round_numbers().map(|factor| {
            let step = &unit * factor;
            let span = if room.ends_on_tick { span.next_multiple_of(&step) } else { span.clone() };
            Axis::stepped(origin, &span, &step, room.length)
        });
        first_that_fits(axes, room)
    }

    fn stepped(origin: &BigUint, span: &BigUint, step: &BigUint, length: f64) -> Axis {
        let scale = Scale::Linear { span: Magnitude::of(span) };
        let mut axis = Axis { length, scale, ticks: Vec::new() };
        let end = origin + span;
        let digits = end.to_string().len();
        let mut value = origin.next_multiple_of(step);
        while value <= end {
            let label = match digits {
                ..=FULL_DIGITS => grouped(&value),
                _ => label::scientific(&value, digits - 1),
            };
            axis.tick(Magnitude::of(&(&value - origin)), Some(label));
            value += step;
        }
        axis
    }

    /// A logarithmic axis that holds all of `values`.
    pub fn log(values: impl Iterator<Item = Magnitude>, room: &AxisSpace) -> Axis {
        let (mut least, mut most, mut gap) = (f64::INFINITY, 0f64, 0.0);
        for value in values {
            least = least.min(value.0.max(0.0));
            most = most.max(value.0);
            if value.is_zero() {
                gap = ZERO_GAP;
            }
        }
        // Ticks less than a unit apart are not worth trying.
        let steps = round_numbers().skip_while(|&step| step as f64 * room.length < most - least);
        let axes = steps.map(|decades| {
            let step = decades as f64;
            let low = (least.min(most) / step + SLACK).floor() * step;
            let high = if room.ends_on_tick { (most / step - SLACK).ceil() * step } else { most };
            let scale = Scale::Log { low, high: high.max(low + 1.0), gap };
            let mut axis = Axis { length: room.length, scale, ticks: Vec::new() };
            axis.mark_decades(decades, room);
            axis
        });
        first_that_fits(axes, room)
    }

    fn mark_decades(&mut self, step: usize, room: &AxisSpace) {
        let Scale::Log { low, high, gap } = self.scale else { return };
        if gap > 0.0 {
            self.tick(Magnitude(f64::NEG_INFINITY), Some("0".into()));
        }
        let label = |factor: u8, power: usize| match factor {
            _ if high <= FULL_POWER + SLACK || power == 0 => {
                grouped(&(BigUint::from(10u8).pow(power as u32) * factor))
            }
            1 => label::power_of_ten(power),
            _ => format!("{factor}×{}", label::power_of_ten(power)),
        };
        let powers = low as usize..=(high + SLACK) as usize;
        let decade = (self.length - gap) / (high - low);
        let label_between = decade * LOG10_2 >= (room.needed_by)(&label(5, *powers.end()));
        let factors = if step == 1 && decade >= RULED_DECADE { 1..=9u8 } else { 1..=1 };
        for power in powers.step_by(step) {
            for factor in factors.clone() {
                let value = power as f64 + f64::from(factor).log10();
                let labelled = factor == 1 || (label_between && matches!(factor, 2 | 5));
                if value <= high + SLACK {
                    self.tick(Magnitude(value), labelled.then(|| label(factor, power)));
                }
            }
        }
    }

    fn tick(&mut self, value: Magnitude, label: Option<String>) {
        self.ticks.push(Tick { at: self.place(value), label });
    }

    /// How far along the axis a value lies.
    pub fn place(&self, value: Magnitude) -> f64 {
        match self.scale {
            Scale::Linear { span } => self.length * 10f64.powf(value.0 - span.0),
            Scale::Log { .. } if value.is_zero() => 0.0,
            Scale::Log { low, high, gap } => {
                gap + (self.length - gap) * (value.0 - low) / (high - low)
            }
        }
    }

    /// The place and text of each label.
    pub fn labels(&self) -> impl Iterator<Item = (f64, &str)> {
        self.ticks.iter().filter_map(|tick| Some((tick.at, tick.label.as_deref()?)))
    }

    fn fits(&self, room: &AxisSpace) -> bool {
        // Zero's place is fixed on a logarithmic axis, and wide enough.
        let zero = matches!(self.scale, Scale::Log { gap, .. } if gap > 0.0);
        let labels: Vec<_> = self.labels().skip(zero.into()).collect();
        let needed = labels.iter().map(|(_, text)| (room.needed_by)(text)).fold(0.0, f64::max);
        labels.windows(2).all(|pair| pair[1].0 - pair[0].0 >= needed)
    }
}

/// 1, 2, 5, 10, 20 and so on, up to more than the digits of any number.
fn round_numbers() -> impl Iterator<Item = usize> {
    (0..7).flat_map(|power| [1, 2, 5].map(|factor| factor * 10usize.pow(power)))
}

fn first_that_fits(mut axes: impl Iterator<Item = Axis>, room: &AxisSpace) -> Axis {
    axes.find(|axis| axis.fits(room)).expect("the longest step leaves one tick, or one at each end")
}
