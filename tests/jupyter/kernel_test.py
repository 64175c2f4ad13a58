"""Drives the installed kernel with Jupyter's own client. tests/slow/jupyter_spec.lua runs this."""
import json
import os
import tempfile
import unittest

import jupyter_kernel_test
import zmq
from jupyter_client.manager import start_new_kernel
from jupyter_client.session import Session

PATIENCE = 60


class Protocol(jupyter_kernel_test.KernelTests):
    kernel_name = "moonlab"
    language_name = "lua"
    file_extension = ".lua"
    code_hello_world = 'print("hello, world")'
    code_stderr = 'io.stderr:write("oops")'
    completion_samples = [{"text": "search.ast", "matches": {"search.astar"}}]
    complete_code_samples = ["1", "print(1)", "local x = 1\nx + 1"]
    incomplete_code_samples = ["function f()", "x = {1,"]
    invalid_code_samples = ["x = = 1"]
    code_page_something = "search.astar?"
    code_generate_error = 'error("no")'
    code_execute_result = [
        {"code": "6 * 7", "result": "42"},
        {"code": 'data.load("iris")', "mime": "text/html"},
    ]
    code_display_data = [{"code": "plot.show(plot.line({ 1, 4, 9 }))", "mime": "image/svg+xml"}]
    code_inspect_sample = "search.astar"


class Notebook(unittest.TestCase):
    def setUp(self):
        self.manager, self.client = start_new_kernel(kernel_name="moonlab")
        self.addCleanup(lambda: self.manager.is_alive() and self.manager.shutdown_kernel())
        self.addCleanup(self.client.stop_channels)

    def outputs_of(self, request):
        """Yields what a request shows, as (type, content), until the kernel is idle again."""
        while True:
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            if message["parent_header"].get("msg_id") != request:
                continue
            if message["content"].get("execution_state") == "idle":
                return
            if message["msg_type"] not in ("status", "execute_input"):
                yield message["msg_type"], message["content"]

    def reply_to(self, request):
        while True:
            message = self.client.get_shell_msg(timeout=PATIENCE)
            if message["parent_header"]["msg_id"] == request:
                return message["content"]

    def run_cell(self, code, **options):
        return list(self.outputs_of(self.client.execute(code, **options)))

    def result(self, code, mime="text/plain"):
        kind, content = self.run_cell(code)[-1]
        self.assertEqual(kind, "execute_result", content)
        return content["data"][mime]

    def printed(self, outputs):
        return "".join(content["text"] for kind, content in outputs if kind == "stream")

    def test_locals_outlive_their_cell_even_one_that_fails(self):
        self.assertEqual(self.run_cell("local a = 2\nlocal function twice(x) return a * x end"), [])
        self.run_cell("local b = 5\nerror('stop')")
        self.assertEqual(self.result("a = 3\ntwice(b)"), "15")
        self.assertEqual(self.result("_ + 1"), "16")

    def test_an_error_names_the_cell_and_its_line(self):
        self.run_cell("local function first(list)\n  return list.items[1]\nend")
        [(kind, content)] = self.run_cell("local x = 1\nlocal y = first({})")
        self.assertEqual(kind, "error")
        self.assertTrue(content["evalue"].startswith("In[1]:2:"), content)
        self.assertIn("    return list.items[1]", content["traceback"])

    def test_cells_that_wait_behind_an_error_are_not_run(self):
        self.client.execute("local started = os.clock()\nrepeat until os.clock() > started + 0.5\nerror('stop')")
        second = self.client.execute("ran = true")
        self.assertEqual(self.reply_to(second), {"status": "aborted"})
        self.assertEqual(self.result("ran == nil"), "true")

    def test_text_and_pictures_keep_their_order(self):
        outputs = self.run_cell("for i = 1, 3 do print(i) plot.show(plot.line({ 1, i })) end os.execute('echo end');")
        self.assertEqual([content.get("text") for _, content in outputs],
                         ["1\n", None, "2\n", None, "3\n", None, "end\n"])

    def test_long_output_arrives_whole_in_few_messages(self):
        outputs = self.run_cell("for i = 1, 50000 do print('größe ☃', i) end")
        self.assertEqual(self.printed(outputs), "".join(f"größe ☃\t{i}\n" for i in range(1, 50001)))
        self.assertLess(len(outputs), 5000)

    def test_tables_are_html_and_their_text_stays_text(self):
        self.assertIn(">Sibiu", self.result('search.astar(search.load("romania"), { trace = true }):table()',
                                            "text/html"))
        markup = self.result('data.table({ rows = { { "<script>", 1 }, { "b", 2 } } })', "text/html")
        self.assertIn("&lt;script&gt;</td>", markup)
        self.assertNotIn("<script>", markup)

    def test_a_traced_run_brings_its_stepping_page(self):
        picture, steps = self.run_cell('plot.show(search.astar(search.load("romania"), { trace = true }))')
        self.assertIn("Bucharest", picture[1]["data"]["image/svg+xml"])
        self.assertIn('<iframe sandbox="allow-scripts"', steps[1]["data"]["text/html"])
        self.assertNotIn("<script", steps[1]["data"]["text/html"])

    def test_completion_and_help_count_characters(self):
        code = 'x = "é☃"; search.bf -- more'
        reply = self.reply_to(self.client.complete(code, 19))
        self.assertEqual((reply["matches"], reply["cursor_start"], reply["cursor_end"]), (["search.bfs"], 10, 19))
        code = "search.astar(problem,\n  { tra"
        self.assertEqual(self.reply_to(self.client.complete(code))["matches"][0], "trace")
        self.assertIn("search.astar", self.reply_to(self.client.inspect(code))["data"]["text/plain"])
        self.assertFalse(self.reply_to(self.client.inspect("nothing_here"))["found"])

    def test_input_is_asked_for_with_its_prompt(self):
        request = self.client.execute('io.write("Hello.\\nAge? ")\nlocal age = io.read("n")\nprint(age + 1)')
        self.assertEqual(self.client.get_stdin_msg(timeout=PATIENCE)["content"]["prompt"], "Age? ")
        self.client.input("41")
        self.assertEqual(self.printed(self.outputs_of(request)), "Hello.\n42\n")
        self.assertEqual(self.printed(self.run_cell("print(io.read())", allow_stdin=False)), "nil\n")

    def test_the_debugger_stops_steps_and_changes_a_variable(self):
        request = self.client.execute("local n = 20\nmoonlab.pause()\nn = n + 1\nprint(n * 2)")
        for line in ["n", "n = 100", "c"]:
            self.assertEqual(self.client.get_stdin_msg(timeout=PATIENCE)["content"]["prompt"], "(debug) ")
            self.client.input(line)
        self.assertRegex(self.printed(self.outputs_of(request)), r"-> n = n \+ 1\n202\n$")

    def test_an_animation_is_a_page_that_plays(self):
        outputs = self.run_cell('plot.play(search.astar(search.load("pantry")))')
        self.assertIn("Play&lt;/button&gt;", outputs[-1][1]["data"]["text/html"])

    def test_a_lesson_checks_a_typed_answer(self):
        request = self.client.execute('require("moonlab.lesson").ask({ question = "1 + 1?", answer = 2 });')
        self.client.get_stdin_msg(timeout=PATIENCE)
        self.client.input("2")
        self.assertIn("Right: 2", self.printed(self.outputs_of(request)))

    def test_interrupt_stops_a_loop_or_a_question_and_keeps_the_variables(self):
        self.run_cell("local kept = 7")
        for code in ["while true do end", "while true do pcall(io.read) end", "while true do print(1) end"]:
            request = self.client.execute(f"print('begun')\n{code}")
            outputs = self.outputs_of(request)
            next(outputs)
            self.manager.interrupt_kernel()
            self.assertEqual(list(outputs)[-1][1]["ename"], "Interrupted")
            self.assertEqual(self.result("kept"), "7")

    def test_interrupt_stops_a_command_that_a_cell_waits_for(self):
        outputs = self.outputs_of(self.client.execute('select(2, os.execute("echo begun; exec sleep 600"))'))
        next(outputs)
        self.manager.interrupt_kernel()
        self.assertEqual(list(outputs)[-1][1]["data"]["text/plain"], "signal\t2")

    def test_a_long_run_shows_progress_until_it_is_interrupted(self):
        request = self.client.execute('minimax.plain(minimax.load("connect4"), { depth = 40 })')
        outputs = self.outputs_of(request)
        kind, bar = next(outputs)
        self.assertEqual(kind, "display_data")
        self.assertIn("nodes", bar["data"]["text/plain"])
        self.manager.interrupt_kernel()
        *_, (kind, cleared), (_, error) = outputs
        self.assertEqual((kind, cleared["transient"]), ("update_display_data", bar["transient"]))
        self.assertEqual((cleared["data"]["text/plain"], error["ename"]), ("", "Interrupted"))

    def test_the_kernel_outlives_a_cell_that_exits(self):
        outputs = self.run_cell("print('bye') os.exit(3)")
        self.assertEqual(self.printed(outputs), "bye\n")
        self.assertIn("exit code 3", outputs[-1][1]["evalue"])
        self.assertEqual(self.result("1 + 1"), "2")

    def test_workers_run_under_a_cell(self):
        code = """local problem = { genome = ga.bits(20), fitness = function(genes) return genes[1] + genes[2] end }
                  ga.evolve(problem, { workers = 2, generations = 3, compile = false }).fitness"""
        self.assertEqual(self.result(code), "2")

    def test_shutting_down_closes_open_files(self):
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "notes.txt")
            self.run_cell(f"local notes = io.open({json.dumps(path)}, 'w')\nnotes:write('kept')")
            self.manager.shutdown_kernel()
            with open(path) as notes:
                self.assertEqual(notes.read(), "kept")

    def test_only_a_new_message_with_the_right_signature_runs(self):
        self.run_cell("runs = 0")
        settings = self.manager.get_connection_info()
        with zmq.Context() as context, context.socket(zmq.DEALER) as socket:
            socket.linger = 0
            socket.connect(f"tcp://{settings['ip']}:{settings['shell_port']}")

            def frames(key, code):
                session = Session(key=key)
                return session.serialize(session.msg("execute_request", {"code": code}))

            signed = frames(settings["key"], "runs = runs + 1")
            for message in [frames(b"wrong", "runs = -10"), frames(b"", "runs = -20"), [b"noise"], signed, signed,
                            frames(settings["key"], "runs = runs + 100")]:
                socket.send_multipart(message)
            for _ in range(2):
                self.assertTrue(socket.poll(PATIENCE * 1000))
                socket.recv_multipart()
        self.assertEqual(self.result("runs"), "101")

    def test_the_heartbeat_goes_on_while_a_cell_runs(self):
        next(self.outputs_of(self.client.execute("print('begun') while true do end")))
        settings = self.manager.get_connection_info()
        with zmq.Context() as context, context.socket(zmq.REQ) as socket:
            socket.linger = 0
            socket.connect(f"tcp://{settings['ip']}:{settings['hb_port']}")
            socket.send(b"ping")
            self.assertTrue(socket.poll(PATIENCE * 1000))
            self.assertEqual(socket.recv(), b"ping")


if __name__ == "__main__":
    unittest.main()
