@echo off
rem Starts Muster. JAVA_HOME chooses the Java, and JAVA_OPTS gives it options.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
set "TUNING="
if "%~1"=="node" set "TUNING=-XX:+ExitOnOutOfMemoryError"
rem Left alone, the console's demo would grow into a quarter of the machine's memory. -Xmx overrides this.
set "FIRST=%~1"
if not defined FIRST set "FIRST=console"
if "%FIRST:~0,1%"=="-" set "FIRST=console"
if "%FIRST:~0,7%"=="muster:" set "FIRST=console"
if "%FIRST%"=="console" set "TUNING=-XX:ErgoHeapSizeLimit=1g"
"%JAVA%" %TUNING% %JAVA_OPTS% -jar "%~dp0..\lib\muster.jar" %*
