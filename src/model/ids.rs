//! Row numbers in the cluster's tables. Rows are never removed, so an id stays valid for a whole run.

macro_rules! row_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The id of the row at an index.
            pub fn at(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

row_id!(
    /// Any stored object other than a pod.
    ObjectId
);
row_id!(
    /// An object that holds a pod template: a workload, a ReplicaSet or a ControllerRevision.
    SetId
);
row_id!(
    /// A pod, which may be gone.
    PodId
);
row_id!(
    /// A node, which may be gone.
    NodeId
);
