//! The set operations as operators, on patterns and on references to them.

use std::borrow::Borrow;
use std::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub, SubAssign,
};

use super::{Pattern, or_panic};

macro_rules! operator {
    ($trait:ident::$method:ident, $assign_trait:ident::$assign:ident, $fallible:ident) => {
        impl<Other: Borrow<Pattern>> $trait<Other> for &Pattern {
            type Output = Pattern;

            fn $method(self, other: Other) -> Pattern {
                or_panic(self.$fallible(other.borrow()))
            }
        }

        impl<Other: Borrow<Pattern>> $trait<Other> for Pattern {
            type Output = Pattern;

            fn $method(self, other: Other) -> Pattern {
                (&self).$method(other)
            }
        }

        impl<Other: Borrow<Pattern>> $assign_trait<Other> for Pattern {
            fn $assign(&mut self, other: Other) {
                *self = (&*self).$method(other);
            }
        }
    };
}

operator!(BitOr::bitor, BitOrAssign::bitor_assign, try_union);
operator!(Add::add, AddAssign::add_assign, try_union);
operator!(BitAnd::bitand, BitAndAssign::bitand_assign, try_intersection);
operator!(Sub::sub, SubAssign::sub_assign, try_difference);
operator!(BitXor::bitxor, BitXorAssign::bitxor_assign, try_xor);
