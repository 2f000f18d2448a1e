//! The rules. Lengths are in pixels, times in seconds and angles in radians.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::DVec2;

pub const FIELD: DVec2 = DVec2::new(960.0, 600.0);
/// More than there can be of rocks, or of shots.
pub const MOST_BODIES: usize = 64;

const SHIP_RADIUS: f64 = 12.0;
const TURN_RATE: f64 = 4.0;
const THRUST: f64 = 280.0;
const TOP_SPEED: f64 = 600.0;
/// How long a new ship cannot be hit.
const SHIELD: f64 = 2.5;
const RELOAD: f64 = 0.18;
const SHOT_LIFE: f64 = 2.0;
/// A new rock has a radius of 40 to 64, so it splits twice, into four.
const SMALLEST_TO_SPLIT: f64 = 20.0;

#[derive(Clone, Copy, Default)]
pub struct Pilot {
    /// From -1 for left to 1 for right.
    pub turn: f64,
    pub thrust: bool,
    pub fire: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Body {
    pub position: DVec2,
    pub velocity: DVec2,
    pub heading: f64,
}

impl Body {
    /// It comes back on the other side once it is `margin` outside the field.
    fn drift(&mut self, seconds: f64, margin: f64) {
        let moved = self.position + self.velocity * seconds;
        self.position = (moved + margin).rem_euclid(FIELD + 2.0 * margin) - margin;
    }

    fn facing(&self) -> DVec2 {
        DVec2::from_angle(self.heading)
    }
}

pub struct Rock {
    pub body: Body,
    pub radius: f64,
    pub shape: u16,
}

/// Its position is that of its tail.
pub struct Shot {
    pub body: Body,
    age: f64,
}

#[derive(Default)]
pub struct Game {
    pub shot_length: f64,
    /// What a shot gets on top of the ship's velocity. At 0 it floats along beside the ship.
    pub shot_speed: f64,
    pub ship: Body,
    pub is_thrusting: bool,
    pub rocks: Vec<Rock>,
    pub shots: Vec<Shot>,
    pub score: u32,
    pub lives: u32,
    pub time: f64,
    wave: usize,
    shielded_until: f64,
    loaded_at: f64,
    random: Rng,
}

impl Game {
    pub fn new(random: Rng) -> Self {
        let mut game = Self {
            shot_length: 18.0,
            shot_speed: 450.0,
            random,
            ..Self::default()
        };
        game.restart();
        game
    }

    pub fn restart(&mut self) {
        (self.score, self.lives, self.wave) = (0, 3, 0);
        self.rocks.clear();
        self.launch();
    }

    /// It blinks while it is shielded.
    pub fn is_ship_shown(&self) -> bool {
        self.lives > 0 && (self.time >= self.shielded_until || self.time % 0.25 < 0.17)
    }

    pub fn advance(&mut self, pilot: Pilot, seconds: f64) {
        self.time += seconds;
        if self.rocks.is_empty() {
            self.next_wave();
        }
        self.fly(
            if self.lives > 0 {
                pilot
            } else {
                Pilot::default()
            },
            seconds,
        );
        for rock in &mut self.rocks {
            rock.body.drift(seconds, rock.radius);
        }
        for mut shot in std::mem::take(&mut self.shots) {
            shot.age += seconds;
            shot.body.drift(seconds, 0.0);
            // Its last move counts too, or a fast one could jump a small rock.
            let tail = shot.body.position - shot.body.velocity * seconds;
            let tip = shot.body.position + shot.body.facing() * self.shot_length;
            if self.strike(tail, tip, 0.0) {
                self.score += 10;
            } else if shot.age < SHOT_LIFE {
                self.shots.push(shot);
            }
        }
        let (at, is_exposed) = (self.ship.position, self.time >= self.shielded_until);
        if self.lives > 0 && is_exposed && self.strike(at, at, SHIP_RADIUS) {
            self.lives -= 1;
            self.launch();
        }
    }

    fn launch(&mut self) {
        self.ship = Body {
            position: FIELD / 2.0,
            velocity: DVec2::ZERO,
            heading: -TAU / 4.0,
        };
        self.shielded_until = self.time + SHIELD;
    }

    fn fly(&mut self, pilot: Pilot, seconds: f64) {
        let ship = &mut self.ship;
        self.is_thrusting = pilot.thrust;
        ship.heading = (ship.heading + pilot.turn * TURN_RATE * seconds) % TAU;
        ship.velocity += ship.facing() * f64::from(pilot.thrust) * THRUST * seconds;
        ship.velocity = ship.velocity.clamp_length_max(TOP_SPEED);
        ship.drift(seconds, SHIP_RADIUS);
        if pilot.fire && self.time >= self.loaded_at {
            let body = Body {
                position: ship.position + ship.facing() * 2.0 * SHIP_RADIUS,
                velocity: ship.velocity + ship.facing() * self.shot_speed,
                ..*ship
            };
            self.shots.push(Shot { body, age: 0.0 });
            self.loaded_at = self.time + RELOAD;
        }
    }

    fn next_wave(&mut self) {
        self.wave += 1;
        for _ in 0..(4 + self.wave).min(MOST_BODIES / 4) {
            let position = self.ship.position + self.any_direction() * 0.6 * FIELD.y;
            let radius = 40.0 + 24.0 * self.random.f64();
            self.add_rock(position, radius);
        }
    }

    fn add_rock(&mut self, position: DVec2, radius: f64) {
        let speed = (0.5 + self.random.f64()) * 2000.0 / radius;
        let body = Body {
            position,
            velocity: self.any_direction() * speed,
            heading: 0.0,
        };
        let shape = self.random.u16(..1000);
        self.rocks.push(Rock {
            body,
            radius,
            shape,
        });
    }

    fn any_direction(&mut self) -> DVec2 {
        DVec2::from_angle(TAU * self.random.f64())
    }

    /// Breaks a rock that is within `reach` of that line, and says whether there was one.
    fn strike(&mut self, from: DVec2, to: DVec2, reach: f64) -> bool {
        let (direction, length) = (to - from).normalize_and_length();
        let is_hit = |rock: &Rock| {
            let along = direction.dot(rock.body.position - from).clamp(0.0, length);
            rock.body.position.distance(from + direction * along) < rock.radius + reach
        };
        let Some(index) = self.rocks.iter().position(is_hit) else {
            return false;
        };
        let Rock { body, radius, .. } = self.rocks.swap_remove(index);
        if radius >= SMALLEST_TO_SPLIT {
            (0..2).for_each(|_| self.add_rock(body.position, radius / 2.0));
        }
        true
    }
}
