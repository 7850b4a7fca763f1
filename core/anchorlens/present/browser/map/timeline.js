// The movement between the views.

const MOVE_MILLISECONDS = 900;
const JUMP_MILLISECONDS = 500;
const PAUSE_MILLISECONDS = 900;

class Timeline {
  heldTime = null; // while the slider is held
  stops = null; // of the movement under way, each as [clock, time]

  get isMoving() {
    return this.stops !== null;
  }

  get isPlaying() {
    return this.stops?.length > 2;
  }

  timeAt(clock, restingTime) {
    const next = this.stops?.findIndex((stop) => stop[0] > clock) ?? -1;
    if (next < 1) {
      this.stops = null;
      return this.heldTime ?? restingTime;
    }
    const [from, to] = this.stops.slice(next - 1);
    return mix(from[1], to[1], (clock - from[0]) / (to[0] - from[0]));
  }

  hold(time) {
    this.stops = null;
    this.heldTime = time;
  }

  jump(from, to) {
    this.follow([[0, from], [Math.abs(to - from) * JUMP_MILLISECONDS, to]]);
  }

  /** From before to the guide, with a pause at after. Coming from elsewhere, it first pauses at before. */
  play(from) {
    const setOut = from ? PAUSE_MILLISECONDS : 0;
    const arrive = setOut + MOVE_MILLISECONDS;
    const leave = arrive + PAUSE_MILLISECONDS;
    this.follow([[0, 0], [setOut, 0], [arrive, 1], [leave, 1], [leave + MOVE_MILLISECONDS, 2]]);
  }

  follow(stops) {
    const now = performance.now();
    this.heldTime = null;
    this.stops = stops.map(([milliseconds, time]) => [now + milliseconds, time]);
  }
}
