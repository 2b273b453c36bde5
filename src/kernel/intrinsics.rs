//! Macros that wrap a processor's intrinsics as the methods of a vector type.

/// Defines methods that each wrap some intrinsics.
macro_rules! methods {
    ($(fn $name:ident($($parameters:tt)*) -> $output:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> $output {
            // SAFETY: the processor has the instructions; see the top of the file that calls this.
            unsafe { $body }
        }
    )*};
}

/// Defines the bitwise operators of a vector type, given the intrinsics for them.
macro_rules! operators {
    ($vector:ident, $and:ident, $or:ident, $xor:ident, $splat:ident) => {
        impl std::ops::BitAnd for $vector {
            type Output = Self;
            methods! { fn bitand(self, other: Self) -> Self = Self($and(self.0, other.0)); }
        }
        impl std::ops::BitOr for $vector {
            type Output = Self;
            methods! { fn bitor(self, other: Self) -> Self = Self($or(self.0, other.0)); }
        }
        impl std::ops::BitXor for $vector {
            type Output = Self;
            methods! { fn bitxor(self, other: Self) -> Self = Self($xor(self.0, other.0)); }
        }
        impl std::ops::Not for $vector {
            type Output = Self;
            methods! { fn not(self) -> Self = self ^ Self($splat(!0)); }
        }
    };
}
