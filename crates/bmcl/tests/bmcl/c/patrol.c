#include "machine.h"

enum state { WALKING, LOOKING, TURNING };
typedef struct { struct instance base; long corners; enum state state; } SELF;

HANDLER(init) { GAME(forward, 64); }
HANDLER(playerhit) { GAME(fire); }

HANDLER(endforward)
{
    if (self->state == WALKING) {
        self->corners++;
        self->state = LOOKING;
        GAME(pause, 6);
    }
}

HANDLER(endpause)
{
    if (self->state == LOOKING) {
        self->state = TURNING;
        GAME(turn, 90);
    }
}

HANDLER(endturn)
{
    if (self->state == TURNING) {
        self->state = WALKING;
        GAME(forward, 64);
    }
}

HANDLER(seeplayer)
{
    if (self->state == LOOKING)
        GAME(sound, 1);
}

TABLE(sentry) = {
    ON(init, init),         ON(playerhit, playerhit), ON(endforward, endforward),
    ON(endpause, endpause), ON(endturn, endturn),     ON(seeplayer, seeplayer),
};
const struct bmcl_object bmcl_toplevel[] = {{"sentry", sentry}, {0, 0}};
const unsigned long bmcl_sizes[] = {sizeof(SELF)};
