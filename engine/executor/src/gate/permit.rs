//! The one thing that the actuator takes. Only the gate can make one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use sayso_pipeline::Payload;
use sayso_tools::call::Proposal;

/// Leave to perform one exact action, once.
pub struct Permit {
    proposal: Arc<Proposal>,
    approved: bool,
    spent: AtomicBool,
}

impl Permit {
    pub(super) fn mint(proposal: Arc<Proposal>, approved: bool) -> Self {
        Self {
            proposal,
            approved,
            spent: AtomicBool::new(false),
        }
    }

    /// Whether the person was asked and said yes.
    pub fn is_approved(&self) -> bool {
        self.approved
    }

    /// The action, to the first caller only: a graph with two actuators still acts once.
    pub(crate) fn spend(&self) -> Option<Arc<Proposal>> {
        (!self.spent.swap(true, Ordering::SeqCst)).then(|| Arc::clone(&self.proposal))
    }
}

impl Payload for Permit {
    const KIND: &'static str = "permit";
    const RULE: Option<&'static str> =
        Some("there is no way around the gate: only `gate` mints a permit, so write `dispatcher -> gate -> actuator`");
}
