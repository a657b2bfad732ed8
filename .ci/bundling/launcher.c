/* EpochLab.exe, and with CONSOLE defined epochlab-cli.exe: starts the Python that lies beside it. */
#include <stdio.h>
#include <windows.h>

#ifdef CONSOLE
#define PYTHON L"python.exe"
#else
#define PYTHON L"pythonw.exe"
#endif
#define LONGEST 32768 /* characters in a path or a command line */

static wchar_t folder[LONGEST], python[LONGEST], script[LONGEST], command[4 * LONGEST];

static int fail(const wchar_t *english, const wchar_t *japanese) {
    const wchar_t *text = PRIMARYLANGID(GetUserDefaultUILanguage()) == LANG_JAPANESE ? japanese : english;
#ifdef CONSOLE
    DWORD written;
    if (!WriteConsoleW(GetStdHandle(STD_ERROR_HANDLE), text, wcslen(text), &written, NULL))
        fprintf(stderr, "%ls", english);
    fputc('\n', stderr);
#else
    MessageBoxW(NULL, text, L"EpochLab", MB_ICONWARNING);
#endif
    return 1;
}

static const wchar_t *after_program_name(const wchar_t *line) {
    for (BOOL quoted = FALSE; *line && (quoted || *line > L' '); line++)
        quoted ^= *line == L'"';
    return line;
}

static BOOL WINAPI leave_to_python(DWORD event) { return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT; }

/* So that Python ends if this program is ended. What the user starts from a file dialog lives on. */
static void bind_to_this_process(HANDLE process) {
    HANDLE job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, process);
}

int wmain(void) {
    GetModuleFileNameW(NULL, folder, LONGEST);
    *wcsrchr(folder, L'\\') = 0;
    _snwprintf(python, LONGEST - 1, L"%ls\\python\\" PYTHON, folder);
    _snwprintf(script, LONGEST - 1, L"%ls\\program\\main.py", folder);
    if (GetFileAttributesW(python) == INVALID_FILE_ATTRIBUTES || GetFileAttributesW(script) == INVALID_FILE_ATTRIBUTES)
        return fail(L"EpochLab cannot run from inside the zip, or away from its folder. "
                    L"Right-click the zip, choose Extract All, and start EpochLab in the new folder.",
                    L"EpochLab は、zip の中やフォルダーの外からは起動できません。"
                    L"zip を右クリックして「すべて展開」を選び、展開したフォルダーの中の EpochLab を開いてください。");

    _snwprintf(command, 4 * LONGEST - 1, L"\"%ls\" -I -B \"%ls\"%ls", python, script,
               after_program_name(GetCommandLineW()));
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
#ifdef CONSOLE
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
    startup.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
    startup.hStdError = GetStdHandle(STD_ERROR_HANDLE);
#else
    startup.dwFlags = STARTF_USESTDHANDLES; /* none, whatever started this */
#endif
    SetConsoleCtrlHandler(leave_to_python, TRUE);
    if (!CreateProcessW(python, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child))
        return fail(L"Windows did not let EpochLab start python\\" PYTHON L". Ask the administrator to allow it.",
                    L"python\\" PYTHON L" の起動が Windows に止められました。管理者に許可を依頼してください。");
    bind_to_this_process(child.hProcess);
#ifndef CONSOLE
    /* The busy pointer lasts until this program reads a message. */
    MSG message;
    WaitForInputIdle(child.hProcess, 20000);
    PostMessageW(NULL, WM_NULL, 0, 0);
    GetMessageW(&message, NULL, 0, 0);
#endif
    DWORD code;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &code);
#ifndef CONSOLE
    if (code != 0 && code != 2) /* with 2 it has said why */
        fail(L"EpochLab stopped unexpectedly. Extract the zip again; if that does not help, "
             L"epochlab-cli.exe in a terminal shows the cause.",
             L"EpochLab が予期せず終了しました。zip をもう一度展開してください。"
             L"それでも直らないときは、ターミナルで epochlab-cli.exe を実行すると原因が表示されます。");
#endif
    return code;
}
