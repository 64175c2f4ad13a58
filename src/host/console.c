/* Line editing through readline's callback interface, which lets Ctrl-C just clear the line. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>

#include <readline/history.h>
#include <readline/readline.h>

#include "host/host.h"

enum { PROMPT = 1, COMPLETER, HISTORY_LINES = 2000 };

static lua_State *reader;
static char *typed;
static bool entered;

static void take_line(char *line)
{
    typed = line;
    entered = true;
    rl_callback_handler_remove();
}

/* The candidates are the list on top of the stack. */
static char *next_candidate(const char *word, int given)
{
    (void)word;
    char *candidate = NULL;
    if (lua_rawgeti(reader, -1, given + 1) == LUA_TSTRING)
        candidate = strdup(lua_tostring(reader, -1));
    lua_pop(reader, 1);
    return candidate;
}

/* The completer gets the line up to the cursor, and the word. Without a list, readline offers
 * files. */
static char **complete(const char *word, int start, int end)
{
    (void)start;
    char **matches = NULL;
    lua_pushvalue(reader, COMPLETER);
    lua_pushlstring(reader, rl_line_buffer, (size_t)end);
    lua_pushstring(reader, word);
    if (lua_pcall(reader, 2, 1, 0) == LUA_OK && lua_istable(reader, -1)) {
        rl_attempted_completion_over = 1;
        matches = rl_completion_matches(word, next_candidate);
    }
    rl_completion_suppress_append = 1;
    lua_pop(reader, 1);
    return matches;
}

static void abandon_line(void)
{
    rl_free_line_state();
    rl_callback_sigcleanup();
    fputs("^C\n", stdout);
    rl_callback_handler_remove();
}

/* Ctrl-C is let in only during the wait, so that none is missed. False when a signal ends it. */
static bool await_input(const sigset_t *mask)
{
    fd_set input;
    FD_ZERO(&input);
    FD_SET(fileno(stdin), &input);
    return pselect(fileno(stdin) + 1, &input, NULL, NULL, NULL, mask) > 0 || errno != EINTR;
}

/* read_line(prompt, completer) gives a line or a pasted block; nil at the end; false after Ctrl-C.
 */
int host_read_line(lua_State *L)
{
    const char *prompt = luaL_checkstring(L, PROMPT);
    luaL_checktype(L, COMPLETER, LUA_TFUNCTION);
    if (reader)
        return luaL_error(L, "a line is already being read");
    rl_readline_name = "moonlab";
    rl_catch_signals = 0;
    rl_attempted_completion_function = complete;
    rl_completer_word_break_characters = " \t\n\"'()[]{}<>=~+-*%^#&|,;";
    reader = L;
    entered = false;
    rl_callback_handler_install(prompt, take_line);

    sigset_t interrupt, usual;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, &usual);
    bool interrupted = false;
    while (!entered && !(interrupted = host_take_interrupt(L)))
        if (await_input(&usual))
            rl_callback_read_char();
    sigprocmask(SIG_SETMASK, &usual, NULL);
    reader = NULL;

    if (interrupted) {
        abandon_line();
        lua_pushboolean(L, false);
    } else {
        lua_pushstring(L, typed);
        free(typed);
    }
    return 1;
}

/* open_history(path) */
int host_open_history(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1);
    /* With a time before each entry, readline reads an entry of many lines back as one. */
    history_write_timestamps = 1;
    history_comment_char = '#';
    stifle_history(HISTORY_LINES);
    history_truncate_file(path, HISTORY_LINES);
    if (read_history(path) == ENOENT)
        write_history(path);
    return 0;
}

/* remember(entry, [path]) appends at once, so several REPLs can share the file. */
int host_remember(lua_State *L)
{
    add_history(luaL_checkstring(L, 1));
    if (lua_isstring(L, 2))
        append_history(1, lua_tostring(L, 2));
    return 0;
}
