//! What an estimator that is made of others declares.

/// The declarations of an estimator that cross-validates others, which are each held to the rule on weights.
macro_rules! declare_as_members {
    (|$this:ident| $members:expr) => {
        fn uses_weights(&self) -> bool {
            true
        }

        fn is_deterministic(&self) -> bool {
            let $this = self;
            $members.all(|member| member.is_deterministic())
        }

        /// One at a time, since each already runs as many fits as its members allow.
        fn max_concurrent_fits(&self) -> Option<usize> {
            let $this = self;
            $members.find_map(|member| member.max_concurrent_fits()).map(|_| 1)
        }
    };
}

pub(super) use declare_as_members;
