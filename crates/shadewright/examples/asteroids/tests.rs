use fastrand::Rng;
use glam::dvec2;

use crate::Screen;
use crate::game::{Body, FIELD, Game, MOST_BODIES, Pilot, Rock};

const IDLE: Pilot = Pilot {
    turn: 0.0,
    thrust: false,
    fire: false,
};
const THRUST: Pilot = Pilot {
    thrust: true,
    ..IDLE
};
const FIRE: Pilot = Pilot { fire: true, ..IDLE };

/// The ship faces up, at a still rock that is this far to the right of its line.
fn facing_a_rock(aside: f64) -> Game {
    let mut game = Game::new(Rng::with_seed(1));
    let body = Body {
        position: FIELD / 2.0 + dvec2(aside, -240.0),
        ..Body::default()
    };
    game.rocks.push(Rock {
        body,
        radius: 50.0,
        shape: 0,
    });
    game
}

fn run(game: &mut Game, pilot: Pilot, frames: u32) {
    (0..frames).for_each(|_| game.advance(pilot, 1.0 / 60.0));
}

#[test]
fn the_ship_coasts_and_a_shot_with_no_added_speed_floats_with_it() {
    let mut game = facing_a_rock(300.0);
    game.shot_speed = 0.0;
    run(&mut game, THRUST, 20);
    let velocity = game.ship.velocity;
    run(&mut game, FIRE, 1);
    let gap = |game: &Game| game.shots[0].body.position - game.ship.position;
    let first = gap(&game);
    run(&mut game, IDLE, 40);
    assert!(velocity.y < -50.0 && game.ship.velocity == velocity);
    assert!(gap(&game).abs_diff_eq(first, 1e-6));
}

#[test]
fn a_long_shot_splits_a_rock_that_a_short_one_does_not_reach() {
    for (length, radii) in [(100.0, vec![50.0]), (200.0, vec![25.0, 25.0])] {
        let mut game = facing_a_rock(0.0);
        (game.shot_length, game.shot_speed) = (length, 0.0);
        run(&mut game, FIRE, 1);
        assert_eq!(
            Vec::from_iter(game.rocks.iter().map(|rock| rock.radius)),
            radii
        );
    }
}

#[test]
fn a_long_game_fits_the_scenes_arrays() {
    let mut game = Game::new(Rng::with_seed(2));
    game.shot_length = 600.0;
    for _ in 0..30_000 {
        game.lives = 3;
        run(&mut game, Pilot { turn: 0.4, ..FIRE }, 1);
        assert!(game.rocks.len().max(game.shots.len()) <= MOST_BODIES);
    }
    assert!(game.score > 5000, "{}", game.score);
}

#[test]
fn only_the_thruster_is_pure_red() {
    let (mut game, mut screen) = (facing_a_rock(300.0), Screen::new().unwrap());
    let mut has_red = |game: &Game| {
        let picture = screen.draw(game).unwrap();
        picture
            .rgba()
            .chunks(4)
            .any(|pixel| pixel == [255, 0, 0, 255])
    };
    run(&mut game, FIRE, 1);
    assert!(!has_red(&game));
    run(&mut game, THRUST, 1);
    assert!(has_red(&game));
}
