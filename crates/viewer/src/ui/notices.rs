//! Word of how something turned out, for as long as it should stay.

use std::time::{Duration, Instant};

use eframe::egui::{Context, Rect};

use super::widgets;
use crate::model::notice::Notice;

/// How long good news stays. Bad news stays until it is dismissed.
const GOOD_NEWS: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Notices(Option<(Notice, Instant)>);

impl Notices {
    /// Any `news` takes the place of what is shown.
    pub fn show(&mut self, context: &Context, over: Rect, news: Option<Notice>) {
        if let Some(notice) = news {
            self.0 = Some((notice, Instant::now()));
        }
        let Some((notice, since)) = &self.0 else {
            return;
        };
        let left = GOOD_NEWS.saturating_sub(since.elapsed());
        if !notice.is_error {
            context.request_repaint_after(left);
        }
        if widgets::toast(context, over, notice) || left.is_zero() && !notice.is_error {
            self.0 = None;
            context.request_repaint();
        }
    }
}
