#include "machine.h"

enum state { IDLE, BUSY, OPENING, OPEN, CLOSING };
typedef struct { struct instance base; long has_power; enum state state; } SELF;

HANDLER(key_playerhit)
{
    GAME(givekey, 1);
    GAME(remove);
}

HANDLER(lever_playerhit)
{
    if (self->state == IDLE) {
        self->state = BUSY;
        GAME(light, 1);
        GAME(raise, bmcl_index_gate, bmcl_event_trigger);
        GAME(pause, 100);
    }
}

HANDLER(lever_endpause)
{
    if (self->state != IDLE) {
        self->state = IDLE;
        GAME(light, 0);
    }
}

HANDLER(gate_trigger)
{
    if (self->state == IDLE)
        self->has_power = 1;
}

HANDLER(gate_playerhit)
{
    if (self->state != IDLE)
        return;
    if (!self->has_power || !GAME(haskey, 1)) {
        GAME(sound, 3);
    } else {
        self->state = OPENING;
        GAME(open);
    }
}

HANDLER(gate_endopen)
{
    if (self->state == OPENING) {
        self->state = OPEN;
        GAME(pause, 60);
    }
}

HANDLER(gate_endpause)
{
    if (self->state == OPEN) {
        self->state = CLOSING;
        self->has_power = 0;
        GAME(close);
    }
}

HANDLER(gate_endclose)
{
    if (self->state == CLOSING)
        self->state = IDLE;
}

HANDLER(medikit_playerhit)
{
    if (self->state == IDLE) {
        self->state = BUSY;
        GAME(heal, 25);
        GAME(pause, 300);
    }
}

HANDLER(medikit_endpause) { self->state = IDLE; }

TABLE(key) = {ON(playerhit, key_playerhit)};
TABLE(lever) = {ON(playerhit, lever_playerhit), ON(endpause, lever_endpause)};
TABLE(gate) = {
    ON(trigger, gate_trigger),   ON(playerhit, gate_playerhit), ON(endopen, gate_endopen),
    ON(endpause, gate_endpause), ON(endclose, gate_endclose),
};
TABLE(medikit) = {ON(playerhit, medikit_playerhit), ON(endpause, medikit_endpause)};
const struct bmcl_object bmcl_toplevel[] = {
    {"brass_key", key}, {"lever", lever}, {"gate", gate}, {"medikit", medikit}, {0, 0},
};
const unsigned long bmcl_sizes[] = {sizeof(SELF), sizeof(SELF), sizeof(SELF), sizeof(SELF)};
