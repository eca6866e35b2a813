#include "machine.h"

enum state { CALM, TURNING, RUNNING };
typedef struct { struct instance base; long wounds; enum state state; } SELF;

HANDLER(aim)
{
    if (self->state == CALM)
        GAME(turn, GAME(playerangle));
}

HANDLER(endturn)
{
    if (self->state == CALM) {
        GAME(fire);
    } else if (self->state == TURNING) {
        self->state = RUNNING;
        GAME(forward, 0);
    }
}

HANDLER(playerhit)
{
    if (self->state == CALM && ++self->wounds > 2) {
        self->state = TURNING;
        GAME(turn, GAME(playerangle) + 180);
    }
}

HANDLER(moveobstruct)
{
    if (self->state != CALM) {
        self->state = CALM;
        GAME(stop);
    }
}

HANDLER(endforward)
{
    if (self->state == RUNNING)
        self->state = CALM;
}

TABLE(guard) = {
    ON(seeplayer, aim),       ON(hitplayer, aim),             ON(endturn, endturn),
    ON(playerhit, playerhit), ON(moveobstruct, moveobstruct), ON(endforward, endforward),
};
const struct bmcl_object bmcl_toplevel[] = {{"guard", guard}, {0, 0}};
const unsigned long bmcl_sizes[] = {sizeof(SELF)};
