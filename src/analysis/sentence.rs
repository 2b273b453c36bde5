//! An analysis in words.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use super::{Analysis, Fall, Kind};

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind {
            Kind::StillLife => return f.write_str("still life"),
            Kind::Oscillator => "oscillator",
            Kind::Spaceship => "spaceship",
            Kind::Dies => "dies",
            Kind::Stabilizes => "stabilizes",
            Kind::Grows => "grows",
            Kind::Unknown => {
                write!(f, "unknown after {} generations", self.searched_to)?;
                return self.fall.as_ref().map_or(Ok(()), |Fall { from, to, generation }| {
                    write!(f, "; the population keeps coming back down, last from {from} to {to} at generation {generation}")
                });
            }
        })?;
        if let Some(lifespan) = &self.lifespan {
            write!(f, " at generation {lifespan}")?;
        }
        if let (Some(population), Kind::Stabilizes) = (&self.final_population, self.kind) {
            write!(f, " with {}", cells(population))?;
        }
        match (&self.period, &self.growth_per_period, self.growth_exponent) {
            (Some(period), gain, _) if self.kind == Kind::Grows => {
                // Without the mechanism, its period may be a divisor or a multiple of this.
                let whose = if self.displacement.is_none() { "population's " } else { "" };
                write!(f, " linearly, {whose}period {period}")?;
                gain.iter().try_for_each(|gain| write!(f, ", {} a period", cells(gain)))?;
            }
            (Some(period), ..) => write!(f, ", period {period}")?,
            (.., Some(exponent)) => write!(f, " like generation^{exponent:.2}")?,
            _ => {}
        }
        if let (Some(period), Some((x, y))) = (&self.period, &self.displacement)
            && !(x.is_zero() && y.is_zero())
        {
            write!(f, ", moves ({x},{y}), {}", speed([x, y], period))?;
        }
        match self.kind {
            _ if self.proved => Ok(()),
            Kind::Grows => {
                write!(f, " (observed for {} generations, not proved)", self.searched_to)
            }
            _ if self.interruption.is_some() => f.write_str(" (not proved)"),
            _ => f.write_str(" (not proved to be the least period)"),
        }
    }
}

fn cells(count: &BigUint) -> String {
    format!("{count} cell{}", if count.is_one() { "" } else { "s" })
}

/// Such as `c/4 diagonal`, `17c/45 orthogonal` or `(23,5)c/79 oblique`.
fn speed([x, y]: [&BigInt; 2], period: &BigUint) -> String {
    let (x, y) = (x.magnitude(), y.magnitude());
    let common = x.gcd(y).gcd(period);
    let (far, near, period) = (x.max(y) / &common, x.min(y) / &common, period / &common);
    let (distance, direction) = match far.to_string() {
        _ if !near.is_zero() && near != far => (format!("({far},{near})"), "oblique"),
        cells => (
            if far.is_one() { String::new() } else { cells },
            if near.is_zero() { "orthogonal" } else { "diagonal" },
        ),
    };
    let time = if period.is_one() { String::new() } else { format!("/{period}") };
    format!("{distance}c{time} {direction}")
}
