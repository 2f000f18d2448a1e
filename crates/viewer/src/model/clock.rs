//! The scene's time.

use std::time::Instant;

use shadewright_scene::Moment;

/// The rate that frames are numbered at, as in `render`.
const FPS: f64 = 60.0;
/// The timeline of a scene that gives no duration, until the clock outgrows it.
const FIRST_LENGTH: f64 = 10.0;

pub struct Clock {
    time: f64,
    is_playing: bool,
    last_tick: Option<Instant>,
    /// Real seconds that a scene with feedback has yet to spend on frames.
    owed: f64,
    /// Where it goes back to 0.
    duration: Option<f64>,
    furthest: f64,
}

impl Clock {
    /// It plays only from 0: any other time was asked for in order to be looked at.
    pub fn new(time: f64) -> Self {
        Self {
            time,
            is_playing: time == 0.0,
            last_tick: None,
            owed: 0.0,
            duration: None,
            furthest: time,
        }
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn moment(&self) -> Moment {
        Moment::at(self.time as f32, FPS as f32)
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn set_playing(&mut self, is_playing: bool) {
        self.is_playing = is_playing;
        self.hold();
    }

    /// The time from now to the next tick will not count.
    pub fn hold(&mut self) {
        self.last_tick = None;
    }

    pub fn set_duration(&mut self, seconds: Option<f32>) {
        self.duration = seconds.map(f64::from);
    }

    /// The end of the timeline.
    pub fn length(&self) -> f64 {
        let doublings = libm::log2((self.furthest / FIRST_LENGTH).max(1.0)).ceil();
        self.duration
            .unwrap_or(FIRST_LENGTH * libm::exp2(doublings))
    }

    pub fn seek(&mut self, time: f64) {
        self.time = time.max(0.0);
        self.furthest = self.furthest.max(self.time);
        self.hold();
    }

    /// Pauses, and moves by whole frames.
    pub fn step(&mut self, frames: i32) {
        self.is_playing = false;
        self.seek(self.after(frames));
    }

    fn after(&self, frames: i32) -> f64 {
        ((self.time * FPS).round() + f64::from(frames)) / FPS
    }

    /// Moves on with the real time, and says whether it moved. With `every_frame` it slows down
    /// rather than skip one, as feedback needs.
    pub fn tick(&mut self, now: Instant, every_frame: bool) -> bool {
        let last = self.last_tick.replace(now).filter(|_| self.is_playing);
        let passed = last.map_or(0.0, |last| (now - last).as_secs_f64());
        let before = self.time;
        if every_frame {
            self.owed = (self.owed + passed).min(1.0 / FPS);
            // Half a frame early, or a 60 Hz display would miss its turn whenever it jitters.
            if passed > 0.0 && self.owed >= 0.5 / FPS {
                self.owed -= 1.0 / FPS;
                self.time = self.after(1);
            }
        } else {
            self.time += passed;
        }
        if let Some(duration) = self
            .duration
            .filter(|&end| passed > 0.0 && self.time >= end)
        {
            self.time = if every_frame {
                0.0
            } else {
                self.time % duration
            };
        }
        self.furthest = self.furthest.max(self.time);
        self.time != before
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// Ticks at that interval, in microseconds, for so many times.
    fn run(clock: &mut Clock, interval: u64, ticks: u64, every_frame: bool) {
        let start = Instant::now();
        clock.hold();
        for tick in 0..=ticks {
            clock.tick(start + Duration::from_micros(interval * tick), every_frame);
        }
    }

    #[test]
    fn follows_real_time_and_loops_at_the_duration() {
        let mut clock = Clock::new(0.0);
        run(&mut clock, 500_000, 25, false);
        assert_eq!((clock.time(), clock.length()), (12.5, 20.0));
        clock.set_duration(Some(4.0));
        run(&mut clock, 500_000, 1, false);
        assert_eq!((clock.time(), clock.length()), (1.0, 4.0));
    }

    #[test]
    fn feedback_gets_every_frame_and_at_most_sixty_a_second() {
        for (interval, ticks, frames) in [(100_000, 10, 10), (16_667, 60, 60), (6_944, 144, 60)] {
            let mut clock = Clock::new(0.0);
            run(&mut clock, interval, ticks, true);
            assert_eq!(clock.moment().frame, frames, "every {interval} µs");
        }
    }

    #[test]
    fn stepping_pauses_on_a_whole_frame_and_stops_at_zero() {
        let mut clock = Clock::new(0.0);
        clock.seek(0.503);
        clock.step(1);
        run(&mut clock, 500_000, 3, false);
        assert_eq!(clock.time(), 31.0 / 60.0);
        clock.step(-100);
        assert_eq!(clock.time(), 0.0);
    }
}
