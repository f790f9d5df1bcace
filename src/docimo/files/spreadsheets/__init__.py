"""What a workbook shows beyond its values: how far it reaches, merged cells and number formats."""
