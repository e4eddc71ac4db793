use core::sync::atomic::{AtomicI32, Ordering};

static LAST_MISSED_KEY: AtomicI32 = AtomicI32::new(0);

pub fn get_last_missed_key() -> i32 {
    LAST_MISSED_KEY.load(Ordering::Relaxed)
}

pub fn on_miss(key: super::ops::Op) -> i32 {
    LAST_MISSED_KEY.store(key as i32, Ordering::Relaxed);
    key as i32 + 100
}
